package builtin

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/lang/manifest"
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
	document, err := manifest.YAML([]byte(text))
	e.Workspace = e.Workspace || slices.ContainsFunc(document.Texts("packages"), func(member string) bool { return path.Clean(member) != "." })
	return err
}

func readGoMod(text string, e *plugin.Entries) error {
	file, err := manifest.GoMod([]byte(text))
	if file == nil || file.Module == nil {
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

func nameFrom(e *plugin.Entries, table *manifest.Value) {
	name(e, table.Text("name"), table.Text("version"), table.Text("description"))
}

func readPackageJSON(text string, e *plugin.Entries) error {
	p, err := manifest.ParsePackage([]byte(text))
	nameFrom(e, p.Value)
	e.Workspace, e.Dependencies = p.Get("workspaces") != nil, append(p.Keys("dependencies"), p.Keys("peerDependencies")...)
	return err
}

func readComposer(text string, e *plugin.Entries) error {
	document, err := manifest.Composer([]byte(text))
	if document == nil {
		return err
	} else if err != nil {
		e.Notes = append(e.Notes, "composer.json: "+err.Error())
	}
	nameFrom(e, document)
	e.Dependencies = slices.DeleteFunc(document.Keys("require"), func(name string) bool { return !strings.Contains(name, "/") })
	e.Files, e.Commands = document.Texts("autoload"), document.Texts("bin")
	if document.Text("type") == "project" {
		e.Kind = plugin.Application
	}
	return nil
}

func python(managerName, base string) manager {
	return manager{managerName, []string{base}, func(text string, e *plugin.Entries) error {
		var p manifest.Python
		err := p.Add(base, []byte(text))
		name(e, p.Name, p.Version, p.Description)
		e.Workspace = e.Workspace || p.IsWorkspace
		e.Dependencies, e.Commands = append(e.Dependencies, p.Requires...), append(e.Commands, p.Commands...)
		return err
	}}
}

func gradle(base string) manager {
	return manager{"gradle", []string{base}, func(text string, e *plugin.Entries) error {
		g := manifest.ParseGradle(base, []byte(text))
		name(e, g.Setting("rootProject.name"), g.Setting("version"), g.Setting("description"))
		e.Workspace = e.Workspace || g.IsWorkspace && strings.HasPrefix(base, "settings")
		e.Dependencies = append(e.Dependencies, g.Libraries...)
		return nil
	}}
}

func readCargo(text string, e *plugin.Entries) error {
	cargo, err := manifest.ParseCargo([]byte(text))
	nameFrom(e, cargo.Get("package"))
	_, library := cargo.Library()
	e.Workspace, e.Dependencies, e.Files = cargo.Get("workspace") != nil, cargo.Keys("dependencies"), []string{library}
	for _, binary := range cargo.Binaries() {
		e.Commands = append(e.Commands, path.Clean(binary))
	}
	return err
}

// literal drops a value that a build tool would compute.
func literal(value string) string {
	if strings.ContainsAny(value, "${") {
		return ""
	}
	return value
}

func readPom(text string, e *plugin.Entries) error {
	pom, err := manifest.ParsePom([]byte(text))
	name(e, pom.Text("artifactId"), literal(pom.Coordinate("version")), pom.Text("description"))
	e.Workspace = len(pom.Items("modules"))+len(pom.Items("subprojects")) > 0
	for _, d := range pom.All("dependencies", "dependency") {
		if d.Text("scope") != "test" {
			e.Dependencies = append(e.Dependencies, d.Text("groupId")+":"+d.Text("artifactId"))
		}
	}
	return err
}

func readMSBuild(text string, e *plugin.Entries) error {
	project, err := manifest.ParseMSBuild([]byte(text))
	if err != nil {
		return err
	}
	property := func(name string) (first string) {
		for _, step := range project.Named(name) {
			first = cmp.Or(first, literal(step.Text()))
		}
		return first
	}
	name(e, cmp.Or(property("PackageId"), property("AssemblyName")), property("Version"), property("Description"))
	if strings.HasSuffix(project.SDK, ".Web") {
		e.Kind = plugin.Application
	} else if strings.EqualFold(property("OutputType"), "Exe") {
		e.Kind = plugin.CLI
	}
	for _, reference := range project.Named("PackageReference") {
		e.Dependencies = append(e.Dependencies, reference.Texts("@Include")...)
	}
	return nil
}
