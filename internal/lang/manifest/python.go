package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// PythonFiles are the manifests of a Python project, the most telling first. Setuptools reads them all.
var PythonFiles = [...]string{"pyproject.toml", "setup.cfg", "setup.py"}

// Python is what a project's manifests say. Its paths are slash paths from the project's folder.
type Python struct {
	Name, Version, Description string
	// Imports are the packages and modules that it lists.
	Imports []string
	// Roots are the folders that hold its top-level packages, and TestRoots those that pytest adds.
	Roots, TestRoots []string
	// Folders are those of the packages that lie elsewhere, by the package's name.
	Folders map[string]string
	// Requires are the names of the distributions that it needs to run, and Optional those of its extras and groups.
	Requires, Optional []string
	// Commands are the functions that its console scripts start, as "module:function".
	Commands    []string
	IsWorkspace bool
}

// IsRequirements reports whether a base name is that of a list for pip.
func IsRequirements(base string) bool {
	base = strings.TrimPrefix(strings.TrimPrefix(base, "dev-"), "test-")
	return strings.HasPrefix(base, "requirements") && (path.Ext(base) == ".txt" || path.Ext(base) == ".in")
}

// iniWord matches an item of a list in an INI file, which pytest lets be quoted.
var iniWord = lazy.Regexp(`"[^"]*"|'[^']*'|[^\s,]+`)

// Add takes in one of the project's files, by its base name. The keys of the formats don't clash,
// so one list serves all.
func (p *Python) Add(base string, text []byte) (err error) {
	var document *Value
	isINI := false
	switch {
	case IsRequirements(base):
		document = table("requirements", stringOf(string(text)))
	case path.Ext(base) == ".toml" || base == "Pipfile":
		document, err = TOML(text)
	case base == "setup.py":
		document = parseSetupPy(text)
	default:
		document, err = INI(text)
		isINI = true
	}
	values := func(keys string) (all []*Value) {
		for key := range strings.FieldsSeq(keys) {
			all = append(all, document.All(strings.Split(key, ".")...)...)
		}
		return all
	}
	texts := func(keys string) (all []string) {
		for _, v := range values(keys) {
			if v.Kind == String && !strings.HasPrefix(v.Literal, "attr:") && !strings.HasPrefix(v.Literal, "file:") {
				all = append(all, v.Literal)
			}
		}
		return all
	}
	list := func(keys string) []string {
		if !isINI {
			return texts(keys)
		}
		words := iniWord().FindAllString(strings.Join(texts(keys), " "), -1)
		for i := range words {
			words[i] = strings.Trim(words[i], `"'`)
		}
		return words
	}
	for key, field := range map[string]*string{"name": &p.Name, "version": &p.Version, "description": &p.Description} {
		*field = cmp.Or(*field, cmp.Or(texts("project."+key+" tool.poetry."+key+" metadata."+key+" setup."+key)...))
	}
	p.IsWorkspace = p.IsWorkspace || document.Get("tool", "uv", "workspace") != nil
	p.Requires = append(p.Requires, required(values("project.dependencies tool.poetry.dependencies options.install_requires setup.install_requires requirements packages"))...)
	p.Optional = append(p.Optional, required(values("build-system.requires tool.poetry.dev-dependencies tool.uv.dev-dependencies setup.tests_require testenv.deps dev-packages"))...)
	for _, groups := range values(`project.optional-dependencies dependency-groups tool.pdm.dev-dependencies options.extras_require setup.extras_require
		tool.poetry.group tool.hatch.envs`) {
		for _, group := range groups.items {
			if group.Kind == Table {
				group = group.Get("dependencies")
			}
			p.Optional = append(p.Optional, required(slices.DeleteFunc(group.All(), func(v *Value) bool { return v.Get("include-group") != nil }))...)
		}
	}
	for _, script := range pairs(values("project.scripts tool.poetry.scripts options.entry_points.console_scripts setup.entry_points.console_scripts")) {
		p.Commands = append(p.Commands, script.Texts()...)
	}

	for _, entry := range pairs(values("tool.setuptools.package-dir options.package_dir setup.package_dir")) {
		p.addFolder(entry.Key, entry.Text())
	}
	p.Imports = append(p.Imports, list(`project.import-names tool.flit.module.name tool.setuptools.packages tool.setuptools.py-modules
		tool.poetry.packages.include tool.uv.build-backend.module-name options.packages options.py_modules setup.packages setup.py_modules`)...)
	p.Roots = append(p.Roots, list(`tool.setuptools.packages.find.where options.packages.find.where tool.poetry.packages.from
		tool.pdm.build.package-dir tool.maturin.python-source tool.uv.build-backend.module-root`)...)
	p.TestRoots = append(p.TestRoots, list("tool.pytest.ini_options.pythonpath tool.pytest.pythonpath tool:pytest.pythonpath pytest.pythonpath")...)
	for _, table := range values("tool.hatch.build tool.hatch.build.targets.wheel build build.targets.wheel") { // hatch.toml has no prefix
		p.addHatch(table)
	}
	return err
}

func (p *Python) addHatch(table *Value) {
	for _, folder := range table.Texts("packages") {
		p.Imports, p.Roots = append(p.Imports, path.Base(folder)), append(p.Roots, path.Dir(path.Clean(folder)))
	}
	for _, source := range slices.Concat(table.Items("sources"), table.Items("force-include")) {
		if source.Key == "" && table.Is(List, "sources") {
			p.addFolder("", source.Text())
		} else { // from a folder to its path in the wheel
			p.addFolder(strings.ReplaceAll(strings.Trim(source.Text(), "/."), "/", "."), cmp.Or(source.Key, "."))
		}
	}
}

// addFolder takes one entry of a map from packages to folders, in which "" is the top level.
func (p *Python) addFolder(name, folder string) {
	if p.Folders == nil {
		p.Folders = map[string]string{}
	}
	if name == "" {
		p.Roots = append(p.Roots, path.Clean(folder))
	} else {
		p.Folders[name] = path.Clean(folder)
	}
}

// pairs returns the members of tables, and the entries of strings that are written as "key = value".
func pairs(values []*Value) (all []*Value) {
	for _, v := range values {
		all = append(all, v.items...)
		for entry := range strings.Lines(strings.ReplaceAll(v.Text(), ",", "\n")) {
			if key, value, ok := strings.Cut(entry, "="); ok {
				all = append(all, &Value{Kind: String, Key: strings.TrimSpace(key), Literal: strings.TrimSpace(value)})
			}
		}
	}
	return slices.DeleteFunc(all, func(v *Value) bool { return v.Kind == Computed })
}

// required returns the names in lines of requirements, and in tables from names to versions.
func required(values []*Value) (names []string) {
	for _, v := range values {
		for _, line := range append(v.Keys(), strings.Split(v.Text(), "\n")...) {
			if name := requiredName(line); name != "" && name != "python" {
				names = append(names, name)
			}
		}
	}
	return names
}

// requiredName returns the name of the distribution in a requirement such as "a[b]>=1", or "".
func requiredName(requirement string) string {
	requirement = strings.TrimSpace(requirement)
	rest := strings.TrimLeftFunc(requirement, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r)
	})
	if next := strings.TrimSpace(rest); strings.IndexAny(requirement, "-.") == 0 || next != "" && strings.IndexAny(next, "<>=!~[(;@#,\\") != 0 { // an option, a path or a URL
		return ""
	}
	return strings.TrimSuffix(requirement, rest)
}

// INI reads as Python's configparser does, where a value goes on past blank lines and comments.
// A section named a.b becomes a table b in a table a.
func INI(text []byte) (root *Value, err error) {
	root = &Value{Kind: Table}
	section, keyIndent := root, 0
	var value *Value
	for i, line := range strings.Split(string(text), "\n") {
		content := strings.TrimSpace(line)
		indent, separator := strings.Index(line, content), strings.IndexAny(content, "=:")
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
		case value != nil && indent > keyIndent:
			value.Literal += "\n" + content
		case content[0] == '[' && strings.Contains(content, "]"):
			section, value = root, nil
			for key := range strings.SplitSeq(content[1:strings.LastIndexByte(content, ']')], ".") {
				section.items = append(section.items, &Value{Kind: Table, Key: key})
				section = section.Get(key)
			}
		case separator > 0:
			key := strings.ToLower(strings.TrimSpace(content[:separator]))
			value, keyIndent = &Value{Kind: String, Key: key, Literal: strings.TrimSpace(content[separator+1:])}, indent
			section.items = append(section.items, value)
		case err == nil:
			err = Fault{i + 1, "neither a [section] nor a key with a value"}
		}
	}
	return root, err
}
