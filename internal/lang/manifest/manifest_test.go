package manifest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestGradle(t *testing.T) {
	for name, text := range map[string]string{
		"build.gradle": `plugins { id 'java' version '1' }
def base = '1.2' // it's fixed
if (System.getenv("CI")) { version = 'ci' } else { println "${[1].collect { "x" }}" }
tasks.each { task -> task.name =~ /a?b/ }
group 'com.acme'; version = base
dependencies {
	/* api project(':gone') */
	implementation project (path : ':a:b'), "x"
	api projects.c.d
	implementation "org.x:y:${libs.versions.y}"
	testImplementation 'junit:junit:4'
	println "project(':quoted')"
}`,
		"build.gradle.kts": `plugins {
	id("java") version "1"
}
import a.b
val base: String = "1.2"
checkstyle { version = "10" }
group = "com.acme"
version = base
dependencies {
	// api(project(":gone"))
	implementation(project(path = ":a:b")) { exclude(group = "z") }
	api(projects.c.d)
	implementation("org.x:y:$y")
}`,
	} {
		g := ParseGradle(name, []byte(text))
		if got := fmt.Sprintf("%s %s %v %v", g.Setting("group"), g.Setting("version"), g.Projects, g.Libraries); got != "com.acme 1.2 [a:b c.d] [org.x:y]" {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestPythonFormatsAgree(t *testing.T) {
	for name, text := range map[string]string{
		"pyproject.toml": "[project]\nname = 'a'\ndependencies = ['b>=1,<2', 'c[d]']\nscripts.a = 'a:run'\n[tool.setuptools]\npackage-dir = {'' = 'lib', e = 'x'}",
		"hatch.toml":     "project = {name = 'a', dependencies = ['b', 'c'], scripts.a = 'a:run'}\n[build.sources]\nlib = ''\nx = 'e'",
		"setup.cfg":      "[metadata]\nname = a\n[options]\ninstall_requires =\n  b>=1,<2\n\n  # why\n  c[d]\npackage_dir =\n  = lib\n  e = x\n[options.entry_points]\nconsole_scripts = a = a:run",
		"setup.py":       "B = ['b']\nmore = dict(package_dir={'': 'lib', 'e': 'x', 'f': g()})\nExtension(name='z')\nsetup(name='a', install_requires=B + ['c'], entry_points={'console_scripts': ['a=a:run']}, **more)",
	} {
		var p Python
		err := p.Add(name, []byte(text))
		if got := fmt.Sprintf("%s %v %v %v %v", p.Name, p.Requires, p.Commands, p.Roots, p.Folders); err != nil || got != "a [b c] [a:run] [lib] map[e:x]" {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestComposerNamesAValueOfTheWrongType(t *testing.T) {
	for text, want := range map[string]string{
		`{"autoload": [], "require": {}}`:             "<nil>",
		`{"autoload": {"psr-4": {"A\\": ["a", ""]}}}`: "<nil>",
		`["a"]`:                                 "line 1: expected an object",
		"{\n\"name\": 1}":                       "line 2: name: expected a string",
		`{"autoload": {"psr-4": "src"}}`:        "line 1: autoload.psr-4: expected an object",
		`{"autoload": {"psr-4": {"A\\": [1]}}}`: `line 1: autoload.psr-4.A\: expected a folder or a list of folders`,
	} {
		if _, err := Composer([]byte(text)); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// Each row is what tsc --showConfig gives for outDir.
func TestExtends(t *testing.T) {
	files := map[string]string{
		"tsconfig.json":                  `{"compilerOptions": {"outDir": "top"}}`,
		"a/base":                         `{"compilerOptions": {"outDir": "bare"}}`,
		"a/base.json":                    `{"compilerOptions": {"outDir": "${configDir}/json"}}`,
		"a/reset.json":                   `{"extends": "..", "compilerOptions": {"outDir": null}}`,
		"node_modules/open/package.json": `{"tsconfig": "main.json"}`,
		"node_modules/open/main.json":    `{"compilerOptions": {"outDir": "o"}}`,
		"node_modules/shut/package.json": `{"exports": {"./x": {"import": "./no.json", "require": "./yes.json"}}}`,
		"node_modules/shut/no.json":      `{"compilerOptions": {"outDir": "no"}}`,
		"node_modules/shut/yes.json":     `{"compilerOptions": {"outDir": "yes"}}`,
	}
	for extends, want := range map[string]string{
		`"./base"`: "a/bare", `".\\base.json"`: "a/json", `".."`: "top", `["..", "./base"]`: "a/bare", `"./reset"`: "",
		`"open"`: "node_modules/open/o", `"open/main"`: "node_modules/open/o", `"shut/x"`: "node_modules/shut/yes", `"shut/no.json"`: "",
	} {
		files["a/tsconfig.json"] = `{"extends": ` + extends + `}`
		configs := TSConfigs{
			Read:   func(file string) ([]byte, bool) { return []byte(files[file]), files[file] != "" },
			Report: func(file string, err error) { t.Errorf("%s: %v", file, err) },
		}
		if got := configs.Load("a/tsconfig.json").Path("outDir"); got != want {
			t.Errorf("%s: got %q, want %q", extends, got, want)
		}
	}
}

func TestConstantsThatDoubleStaySmall(t *testing.T) {
	script := "a0 = {'require': ['x']}\n"
	for i := range 64 {
		script += fmt.Sprintf("a%d = {'l': a%d, 'r': a%d}\n", i+1, i, i)
	}
	if got := len(parseSetupPy([]byte(script + "setup(extras=a64)")).Texts()); got > maxScriptValue {
		t.Errorf("got %d strings", got)
	}
}

func FuzzReaders(f *testing.F) {
	for _, seed := range []string{"[a.b]\nc =\n d", `setup(name="a", **b)`, `api project(":a") // "`, `{"a": [null]}`, "<a b='c'><d/></a>"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var p Python
		for _, name := range PythonFiles {
			_ = p.Add(name, text)
		}
		if slices.Contains(p.Requires, "") {
			t.Error("a requirement has no name")
		}
		ParseGradle("a.gradle", text)
		ParseGradle("a.gradle.kts", text)
		_, _ = ParseMSBuild(text)
		if v, _ := Composer(text); v != nil && v.EndLine > 1+strings.Count(string(text), "\n") {
			t.Errorf("it ends on line %d", v.EndLine)
		}
	})
}
