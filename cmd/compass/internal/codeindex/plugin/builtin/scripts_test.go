package builtin

import (
	"fmt"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

func TestManifestsGiveOnlyWhatTheyState(t *testing.T) {
	for _, c := range []struct {
		read       func(string, *plugin.Entries) error
		text, want string
	}{
		{readSbt, "lazy val a = project.settings(name := \"a\")\nlazy val b = project.settings(name := \"b\")", "|| [] []"},
		{readSbt, "lazy val root = (project in file(\".\")).settings(\n  name := \"a\",\n  version := base + \"-1\"\n)", "a|| [] []"},
		{readSbt, `libraryDependencies ++= Seq("a" % "b" % V.b, "c" %% "d" % "1" % "test")`, "|| [a:b] []"},
		{gradle("build.gradle").read, "version = \"${base}.1\"\ndescription = \"See https://a.example\" // why\n/* api 'a:b:1' */", "||See https://a.example [] []"},
		{python("", "setup.py").read, "V = '1'\nV = '2'\nsetup(name='a', version=V, install_requires=['b'] + read('c.txt'))", "a|| [] []"},
		{python("", "setup.py").read, "if x:\n  setuptools.setup(entry_points={'console_scripts': ['a=a.cli:run'], 'other': ['b = b:c']})", "|| [] [a.cli:run]"},
		{python("", "setup.py").read, "setup(name=", "|| [] []"},
		{python("", "setup.cfg").read, "[options.entry_points]\nconsole_scripts =\n\ta = a.cli:run\n", "|| [] [a.cli:run]"},
		{readProjectCall, "project('a', 'c', meson_version: '1.0', version: files('VERSION'))", "a|| [] []"},
	} {
		var e plugin.Entries
		err := c.read(c.text, &e)
		if got := fmt.Sprintf("%s|%s|%s %v %v", e.Name, e.Version, e.Description, e.Dependencies, e.Commands); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v", c.text, got, err)
		}
	}
}

func TestPnpmSettingsMakeNoWorkspace(t *testing.T) {
	for text, want := range map[string]bool{"allowBuilds:\n  esbuild: false\n": false, "packages: [./]": false, "packages:\n- apps/*\n": true} {
		var e plugin.Entries
		if err := readPnpmWorkspace(text, &e); err != nil || e.Workspace != want {
			t.Errorf("%q: a workspace: %v, %v", text, e.Workspace, err)
		}
	}
}
