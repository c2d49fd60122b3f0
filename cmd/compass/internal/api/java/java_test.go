package java

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
	"github.com/compass-graph/compass/internal/testkit"
)

// Both builds give the same API. The tests run them rarely, since a JVM starts slowly.
func TestBuilds(t *testing.T) {
	t.Setenv("JAVA_TOOL_OPTIONS", os.Getenv("JAVA_TOOL_OPTIONS")+" -XX:TieredStopAtLevel=1") // short runs don't repay the optimiser
	for _, c := range []struct {
		program, file, classes, command string
		open                            func(api.Project) api.Composite
		build                           []string
	}{
		{"mvn", "sdk/pom.xml", "out/classes", "mvn compile -f sdk/pom.xml", Maven, []string{"-q", "-B", "compile"}},
		{"gradle", "sdk/build.gradle.kts", "out/classes/java/main", "gradle compileJava", Gradle, []string{"-q", "--offline", "--no-daemon", "compileJava"}},
	} {
		t.Run(c.program, func(t *testing.T) {
			testkit.Need(t, c.program, c.program, "--version")
			p := apitest.Project(t, "testdata/sdk.txtar", c.file)
			apitest.Run(t, p.Dir(), c.program, c.build...)
			runs, tiers := apitest.CountRuns(t, c.program), c.open(p)
			apitest.GoldenTiers(t, "testdata/sdk.golden", tiers)
			apitest.Steady(t, tiers, api.Compiled, runs)

			apitest.Write(t, filepath.Join(p.Dir(), "src/main/java/com/acme/package-info.java"), "/** Reworded. */ package com.acme;")
			if apitest.Contains(t, apitest.Extract(t, tiers, api.Compiled).Stubs, "Reworded."); runs() != 0 {
				t.Error("the build tool ran after an edit of a source")
			}
			apitest.Write(t, filepath.Join(p.Dir(), c.classes, "com/acme/Level.class"), "\xCA\xFE\xBA\xBE cut short")
			apitest.Fails(t, tiers, api.Compiled, "Level.class: the class file is damaged")

			apitest.Remove(t, filepath.Join(p.Dir(), "out"))
			apitest.Fails(t, tiers, api.Compiled, "run: "+c.command)
			if runs() == 0 {
				t.Error("the build tool was not asked once more")
			}
			if _, err := os.Stat(filepath.Join(p.Dir(), c.classes)); err == nil {
				t.Error("the project was built")
			}
		})
	}
}

// What the tool answers is tested above, so here a script answers for it.
func TestFingerprints(t *testing.T) {
	testkit.Need(t, "javac", "javac", "-version")
	p := apitest.Project(t, "testdata/sdk.txtar", "sdk/pom.xml")
	apitest.Run(t, p.Dir(), "javac", "-d", "out/classes/java/main", "src/main/java/com/acme/Level.java")
	apitest.StandIn(t, "mvn", filepath.Join(p.Dir(), "out/classes/java/main"))
	apitest.StandIn(t, "gradle", marker+filepath.Join(p.Dir(), "out"))

	runs := apitest.CountRuns(t, "mvn")
	pom := Maven(p)
	apitest.Steady(t, pom, api.Compiled, runs)
	apitest.Fingerprint(t, pom, runs, "\n", "pom.xml", "../pom.xml", "../.mvn/maven.config", "../.mvn/jvm.config")

	p.File, runs = filepath.Join(p.Dir(), "build.gradle.kts"), apitest.CountRuns(t, "gradle")
	apitest.Steady(t, Gradle(p), api.Compiled, runs)
	apitest.Fingerprint(t, Gradle(p), runs, "\n", "build.gradle.kts", "../build.gradle", "../settings.gradle", "gradle.properties",
		"../gradle.properties", "../gradle/wrapper/gradle-wrapper.properties", "../gradle/libs.versions.toml")

	apitest.Remove(t, filepath.Join(p.Dir(), "out"))
	apitest.NotBuilt(t, pom, "mvn compile -f sdk/pom.xml")
	apitest.NotBuilt(t, Gradle(p), "gradle compileJava")
}

func TestDamagedClassFilesNeverPanic(t *testing.T) {
	testkit.Need(t, "javac", "javac", "-version")
	p := apitest.Project(t, "testdata/sdk.txtar", "sdk/pom.xml")
	apitest.Run(t, p.Dir(), "javac", "-encoding", "UTF-8", "-d", "out", "-sourcepath", "src/main/java", "src/main/java/com/acme/Client.java")
	whole, err := os.ReadFile(filepath.Join(p.Dir(), "out/com/acme/Client.class"))
	if err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		if _, err := parseClassFile(whole[:i]); err == nil {
			t.Fatalf("the first %d bytes pass for a class file", i)
		}
		whole[i] ^= 0x55
		if f, err := parseClassFile(whole); err == nil {
			newLibrary().addClassFile(f)
		}
		whole[i] ^= 0x55
	}
}

func TestPomWithoutClasses(t *testing.T) {
	p := apitest.Project(t, "testdata/sdk.txtar", "pom.xml")
	apitest.Fails(t, Maven(p), api.Source, "one of its modules")
	apitest.Write(t, p.File, "<project>\n<name></project>")
	apitest.Fails(t, Maven(p), api.Source, "pom.xml", "line 2")
}
