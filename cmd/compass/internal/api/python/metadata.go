package python

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	pylang "github.com/compass-graph/compass/internal/lang/python"
)

// metadata is what a project's files say about it. Paths are slash paths from its folder.
type metadata struct {
	name, version string
	imports       []string          // the top-level packages and modules
	roots         []string          // the folders that hold them
	folders       map[string]string // of packages whose folder has another name
}

var dottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`) })

// readMetadata reads all three files, since setuptools does.
func readMetadata(in *api.Inputs, p api.Project) (*metadata, error) {
	m := &metadata{folders: map[string]string{}}
	for i, read := range []func([]byte) error{m.readPyproject, m.readSetupCfg, m.readSetupPy} {
		name := [...]string{"pyproject.toml", "setup.cfg", "setup.py"}[i]
		text, err := in.Text(filepath.Join(p.Dir(), name))
		if err == nil {
			err = read(text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	m.roots = append(m.roots, "src", ".")
	if p.ImportName != "" {
		if m.imports = []string{p.ImportName}; !dottedName().MatchString(p.ImportName) {
			return nil, fmt.Errorf("%q is not a name that Python can import", p.ImportName)
		}
	} else if m.imports = outermost(m.imports); len(m.imports) == 0 {
		m.imports = m.discover(in, p.Dir())
	}
	if len(m.imports) == 0 {
		return nil, errors.New("the project's metadata gives no import name: pass --import-name")
	}
	m.name = cmp.Or(m.name, m.imports[0])
	return m, nil
}

func outermost(names []string) []string {
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(slices.Clone(names)), func(name string) bool {
		return !dottedName().MatchString(name) || !isPublicModule(name) ||
			slices.ContainsFunc(names, func(outer string) bool { return strings.HasPrefix(name, outer+".") })
	})
}

// discover does as build backends do: the project's own name, else the packages that it holds.
func (m *metadata) discover(in *api.Inputs, dir string) []string {
	own := strings.NewReplacer("-", "_", ".", "_").Replace(m.name)
	for _, name := range []string{own, strings.ToLower(own), strings.ReplaceAll(strings.ToLower(m.name), "-", ".")} {
		if name != "" && m.locate(in, dir, name) != "" {
			return []string{name}
		}
	}
	for _, root := range m.roots {
		var found []string
		for _, name := range in.Find(filepath.Join(dir, root), []string{"*/"}, "*") {
			isChore := slices.Contains([]string{"docs", "examples", "scripts", "tools", "benchmarks", "build"}, name)
			if !isChore && in.Exists(filepath.Join(dir, root, name, "__init__.py")) {
				found = append(found, name)
			}
		}
		if found = outermost(found); len(found) > 0 {
			return found
		}
	}
	return outermost([]string{strings.ToLower(own)})
}

// locate returns the path of a package's folder, or of a module without its extension, or "".
func (m *metadata) locate(in *api.Inputs, dir, name string) string {
	candidates := []string{m.folders[name]}
	for _, root := range m.roots {
		candidates = append(candidates, path.Join(root, strings.ReplaceAll(name, ".", "/")))
	}
	for _, stem := range candidates {
		if at := filepath.Join(dir, stem); stem != "" && (in.Exists(at+".py") || in.Exists(at+".pyi") || len(findSources(in, at)) > 0) {
			return stem
		}
	}
	return ""
}

func findSources(in *api.Inputs, dir string) []string {
	return in.Find(dir, []string{"*.py", "*.pyi"}, "__pycache__", "*[.-]*")
}

func (m *metadata) addFolder(name, folder string) {
	if name, folder = strings.TrimSpace(name), path.Clean(strings.TrimSpace(folder)); name == "" {
		m.roots = append(m.roots, folder)
	} else {
		m.folders[name] = folder
	}
}

func (m *metadata) readPyproject(text []byte) error {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := bad.Position()
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	}
	get := func(keys ...string) (texts []string) {
		for _, key := range keys {
			texts = append(texts, pylang.TOMLStrings(document, key)...)
		}
		return texts
	}
	m.name = cmp.Or(get("project.name", "tool.poetry.name")...)
	m.version = cmp.Or(get("project.version", "tool.poetry.version")...)
	m.imports = get("project.import-names", "tool.flit.module.name", "tool.setuptools.packages", "tool.setuptools.py-modules",
		"tool.poetry.packages.include", "tool.uv.build-backend.module-name")
	m.roots = get("tool.setuptools.packages.find.where", "tool.poetry.packages.from", "tool.pdm.build.package-dir",
		"tool.maturin.python-source", "tool.uv.build-backend.module-root")
	for _, folder := range get("tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages") {
		m.imports = append(m.imports, path.Base(folder))
		m.addFolder(path.Base(folder), folder)
	}
	var setuptools struct {
		Tool struct {
			Setuptools struct {
				Folders map[string]string `toml:"package-dir"`
			}
		}
	}
	err := toml.Unmarshal(text, &setuptools)
	for name, folder := range setuptools.Tool.Setuptools.Folders {
		m.addFolder(name, folder)
	}
	return err
}

func (m *metadata) readSetupCfg(text []byte) error {
	file, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true}, text)
	if err != nil {
		return err
	}
	get := func(section, key string) string {
		return strings.ReplaceAll(file.Section(section).Key(key).Value(), ",", "\n")
	}
	m.name = cmp.Or(m.name, get("metadata", "name"))
	if version := get("metadata", "version"); !strings.Contains(version, ":") { // attr: or file:
		m.version = cmp.Or(m.version, version)
	}
	m.imports = append(m.imports, strings.Fields(get("options", "packages")+" "+get("options", "py_modules"))...)
	m.roots = append(m.roots, strings.Fields(get("options.packages.find", "where"))...)
	for entry := range strings.Lines(get("options", "package_dir")) {
		if name, folder, ok := strings.Cut(entry, "="); ok {
			m.addFolder(name, folder)
		}
	}
	return nil
}

// readSetupPy takes the literal arguments of setup(), and runs nothing.
func (m *metadata) readSetupPy(text []byte) error {
	script := parseModule("setup", text, func(int, string) {})
	for call := range descendants(script.root, "call") {
		if !strings.HasSuffix(call.Child("function").Text(), "setup") {
			continue
		}
		for argument := range call.Child("arguments").OfKind("keyword_argument") {
			switch value := script.followed(argument.Child("value")); argument.Child("name").Text() {
			case "name":
				m.name = cmp.Or(m.name, stringValue(value))
			case "version":
				m.version = cmp.Or(m.version, stringValue(value))
			case "packages", "py_modules":
				m.imports = append(m.imports, stringValues(value)...)
			case "package_dir":
				for pair := range value.OfKind("pair") {
					m.addFolder(stringValue(pair.Child("key")), stringValue(pair.Child("value")))
				}
			}
		}
	}
	return nil
}
