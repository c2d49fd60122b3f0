package java

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/base/child"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

type gradle struct{ api.Project }

func (gradle) program() string { return "gradle" }

func (gradle) compileCommand() string { return "gradle compileJava" }

// describe takes what the scripts set to a literal.
func (g gradle) describe(in *api.Inputs) (description, error) {
	setting := func(key string, files ...string) string {
		for _, name := range files {
			text, _ := in.Text(filepath.Join(g.Dir(), name)) // most are optional
			if value := manifest.ParseGradle(name, text).Setting(key); value != "" {
				return value
			}
		}
		return ""
	}
	own := []string{filepath.Base(g.File), "gradle.properties"}
	name := cmp.Or(setting("rootProject.name", "settings.gradle", "settings.gradle.kts"), filepath.Base(g.Dir()))
	return description{name: api.Around("", setting("group", own...), ":") + name, version: setting("version", own...)}, nil
}

const (
	marker     = "compass-build-directory "
	initScript = `gradle.projectsEvaluated { build ->
    build.rootProject.allprojects.findAll { it.projectDir == build.startParameter.currentDir && build.parent == null }.each {
        println "` + marker + `" + it.layout.buildDirectory.get().asFile
    }
}
`
)

func (g gradle) classesDir(ctx context.Context, in *api.Inputs) (string, error) {
	root := filepath.Dir(cmp.Or(in.Nearest(g.Dir(), "settings.gradle", "settings.gradle.kts"), g.File))
	for _, file := range in.Find(root, []string{"*.gradle", "*.gradle.kts", "gradle.properties", "gradle-wrapper.properties", "*.versions.toml"}, "build", ".*", "node_modules") {
		in.Depend(filepath.Join(root, file))
	}
	scratch, err := os.MkdirTemp("", "compass-api-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	script := filepath.Join(scratch, "init.gradle")
	if err := os.WriteFile(script, []byte(initScript), 0o600); err != nil {
		return "", err
	}
	output, err := child.Run(ctx, child.Command{
		Program: "gradle", Dir: g.Dir(), Timeout: g.Timeouts.Gradle,
		Args: []string{"--quiet", "--offline", "--no-daemon", "-Dorg.gradle.configuration-cache=false", "--init-script", script, "help"},
	})
	if err != nil && strings.Contains(string(output.Stderr), "offline mode") {
		return "", api.NotBuilt("Gradle lacks something that the build needs ("+err.Error()+")", g.compileCommand())
	} else if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(output.Stdout)) {
		if dir, ok := strings.CutPrefix(strings.TrimSpace(line), marker); ok {
			return filepath.Join(dir, "classes", "java", "main"), nil
		}
	}
	return "", errors.New("gradle knows no project in this folder")
}
