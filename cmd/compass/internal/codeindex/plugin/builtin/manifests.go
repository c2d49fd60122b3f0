package builtin

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"
	"gopkg.in/ini.v1"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// A reader adds what one manifest says. What it puts in Files and Commands is as
// written there, and its ecosystem's enter turns that into files.

func name(e *plugin.Entries, name, version, description string) {
	e.Name, e.Version = cmp.Or(e.Name, name), cmp.Or(e.Version, strings.TrimSpace(version))
	e.Description = cmp.Or(e.Description, strings.Join(strings.Fields(description), " "))
}

func readNothing(string, *plugin.Entries) error { return nil }

func readWorkspace(_ string, e *plugin.Entries) error {
	e.Workspace = true
	return nil
}

// readPnpmWorkspace looks for members, since a lone package keeps pnpm's settings in the same file.
func readPnpmWorkspace(text string, e *plugin.Entries) error {
	var workspace struct{ Packages []string }
	err := yaml.Unmarshal([]byte(text), &workspace)
	e.Workspace = e.Workspace || slices.ContainsFunc(workspace.Packages, func(member string) bool { return path.Clean(member) != "." })
	return err
}

func readGoMod(text string, e *plugin.Entries) error {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil || file.Module == nil {
		return err
	}
	e.Name = file.Module.Mod.Path
	for _, required := range file.Require {
		if !required.Indirect {
			e.Dependencies = append(e.Dependencies, required.Mod.Path)
		}
	}
	return nil
}

// A table is an object of a manifest. A value of an unexpected type reads as absent.
type table map[string]any

func (t table) table(key string) table {
	value, _ := t[key].(map[string]any)
	return value
}

func (t table) text(key string) string {
	value, _ := t[key].(string)
	return value
}

func (t table) keys() []string { return slices.Sorted(maps.Keys(t)) }

// texts returns the strings at any depth of a value.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	case map[string]any:
		for _, key := range table(value).keys() {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}

func (t table) name(e *plugin.Entries) {
	name(e, t.text("name"), t.text("version"), t.text("description"))
}

func readPackageJSON(text string, e *plugin.Entries) error {
	var t table
	err := json.Unmarshal([]byte(text), &t)
	t.name(e)
	e.Workspace = t["workspaces"] != nil
	e.Dependencies = slices.Concat(t.table("dependencies").keys(), t.table("peerDependencies").keys())
	return err
}

func readComposer(text string, e *plugin.Entries) error {
	var t table
	err := json.Unmarshal([]byte(text), &t)
	t.name(e)
	e.Dependencies = slices.DeleteFunc(t.table("require").keys(), func(name string) bool { return !strings.Contains(name, "/") })
	e.Files, e.Commands = texts(t["autoload"]), texts(t["bin"])
	if t.text("type") == "project" {
		e.Kind = plugin.Application
	}
	return err
}

var requirementName = lazy.Regexp(`^[A-Za-z0-9][\w.-]*`)

func require(e *plugin.Entries, requirements []string) {
	for _, requirement := range requirements {
		if name := requirementName().FindString(strings.TrimSpace(requirement)); name != "" && name != "python" {
			e.Dependencies = append(e.Dependencies, name)
		}
	}
}

func readPyproject(text string, e *plugin.Entries) error {
	var t table
	err := toml.Unmarshal([]byte(text), &t)
	for _, project := range []table{t.table("project"), t.table("tool").table("poetry")} {
		project.name(e)
		if requirements := project.table("dependencies"); requirements != nil {
			require(e, requirements.keys())
		} else {
			require(e, texts(project["dependencies"]))
		}
		e.Commands = append(e.Commands, texts(project["scripts"])...)
	}
	e.Workspace = t.table("tool").table("uv")["workspace"] != nil
	return err
}

var blankLines = lazy.Regexp(`\n\s*\n`)

func readSetupCfg(text string, e *plugin.Entries) error {
	text = blankLines().ReplaceAllString(text, "\n") // in Python they don't end a value
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true, IgnoreInlineComment: true}, []byte(text))
	if err != nil {
		return err
	}
	value := func(section, key string) string {
		if text := file.Section(section).Key(key).String(); !strings.HasPrefix(text, "attr:") && !strings.HasPrefix(text, "file:") {
			return text
		}
		return ""
	}
	name(e, value("metadata", "name"), value("metadata", "version"), value("metadata", "description"))
	require(e, strings.Split(value("options", "install_requires"), "\n"))
	for line := range strings.Lines(value("options.entry_points", "console_scripts")) {
		if _, target, ok := strings.Cut(line, "="); ok {
			e.Commands = append(e.Commands, strings.TrimSpace(target))
		}
	}
	return nil
}

func readCargo(text string, e *plugin.Entries) error {
	var t table
	err := toml.Unmarshal([]byte(text), &t)
	t.table("package").name(e)
	e.Workspace, e.Dependencies = t["workspace"] != nil, t.table("dependencies").keys()
	e.Files, e.Commands = []string{cmp.Or(t.table("lib").text("path"), "src/lib.rs")}, []string{"src/main.rs"}
	binaries, _ := t["bin"].([]any)
	for _, binary := range binaries {
		fields, _ := binary.(map[string]any)
		e.Commands = append(e.Commands, path.Clean(table(fields).text("path")))
	}
	return err
}

func readXML(text string, into any) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil } // it is UTF-8 by now
	return decoder.Decode(into)
}

// literal drops a value that a build tool would compute.
func literal(value string) string {
	if strings.ContainsAny(value, "${") {
		return ""
	}
	return value
}

func readPom(text string, e *plugin.Entries) error {
	var pom struct {
		Artifact      string   `xml:"artifactId"`
		Version       string   `xml:"version"`
		ParentVersion string   `xml:"parent>version"`
		Description   string   `xml:"description"`
		Modules       []string `xml:"modules>module"`
		Dependencies  []struct {
			Group    string `xml:"groupId"`
			Artifact string `xml:"artifactId"`
			Scope    string `xml:"scope"`
		} `xml:"dependencies>dependency"`
	}
	err := readXML(text, &pom)
	name(e, pom.Artifact, literal(cmp.Or(pom.Version, pom.ParentVersion)), pom.Description)
	e.Workspace = len(pom.Modules) > 0
	for _, d := range pom.Dependencies {
		if d.Scope != "test" {
			e.Dependencies = append(e.Dependencies, d.Group+":"+d.Artifact)
		}
	}
	return err
}

func readMSBuild(text string, e *plugin.Entries) error {
	var project struct {
		Groups []struct {
			PackageID                                      string `xml:"PackageId"`
			AssemblyName, Version, Description, OutputType string
		} `xml:"PropertyGroup"`
		References []struct {
			Include string `xml:",attr"`
		} `xml:"ItemGroup>PackageReference"`
		SDK string `xml:"Sdk,attr"`
	}
	err := readXML(text, &project)
	for _, g := range project.Groups {
		name(e, literal(cmp.Or(g.PackageID, g.AssemblyName)), literal(g.Version), g.Description)
		if strings.EqualFold(g.OutputType, "Exe") {
			e.Kind = plugin.CLI
		}
	}
	if strings.HasSuffix(project.SDK, ".Web") {
		e.Kind = plugin.Application
	}
	for _, reference := range project.References {
		if reference.Include != "" {
			e.Dependencies = append(e.Dependencies, reference.Include)
		}
	}
	return err
}
