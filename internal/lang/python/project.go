package python

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

const layoutKey = "python.layout"

// A layout is what the manifests say about where imports are found.
type layout struct {
	// RootPackage is the root folder's name, where the root is itself a package.
	RootPackage string
	Projects    []project // inner ones first
}

// A project is a folder with a manifest. Its paths are from the root, which is ".".
type project struct {
	Folder           string
	Roots, TestRoots []string
	Packages         map[string]string // the folders of packages that have another name
	IsBuilt          bool              // it has more than the settings of tests
}

// needsKey lists the folders that declare the distribution of a top-level module, each ended by folderEnd.
func needsKey(module string) string { return "python.needs:" + strings.ToLower(module) }

func isManifest(base string) bool {
	switch base {
	case "hatch.toml", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "Pipfile":
		return true
	}
	return slices.Contains(manifest.PythonFiles[:], base) || manifest.IsRequirements(base)
}

func loadProject(manifests lang.Manifests) lang.Settings {
	var l layout
	if manifests.Has("__init__.py") {
		l.RootPackage = manifests.RootName(1)
	}
	stated, isBuilt := map[string]*manifest.Python{".": {}}, map[string]bool{}
	for _, file := range manifests.Paths() {
		folder := path.Dir(file)
		if stated[folder] == nil {
			stated[folder] = new(manifest.Python)
		}
		text, _ := manifests.Read(file)
		manifest.Report(manifests, file, stated[folder].Add(path.Base(file), text))
		isBuilt[folder] = isBuilt[folder] || folder != "." && slices.Contains(manifest.PythonFiles[:], path.Base(file))
	}
	folders := append(slices.DeleteFunc(slices.Sorted(maps.Keys(stated)), func(folder string) bool { return folder == "." }), ".")
	slices.Reverse(folders[:len(folders)-1])
	for _, folder := range folders {
		if p := newProject(folder, stated[folder], isBuilt[folder]); p.IsBuilt || len(p.Roots)+len(p.TestRoots)+len(p.Packages) > 0 {
			l.Projects = append(l.Projects, p)
		}
	}
	settings := dependencies(manifests, folders, stated)
	if l.RootPackage != "" || len(l.Projects) > 0 {
		settings[layoutKey], _ = json.Marshal(l) // strings, lists and maps always encode
	}
	return settings
}

// dependencies leaves out the tree's own projects, which need not be regular packages.
func dependencies(manifests lang.Manifests, folders []string, stated map[string]*manifest.Python) lang.Settings {
	settings := lang.Settings{}
	for _, folder := range folders {
		for _, name := range [...]string{"base", "common", "prod", "production", "dev", "local", "test"} {
			if file := path.Join(folder, "requirements", name+".txt"); manifests.Has(file) {
				text, _ := manifests.Read(file)
				_ = stated[folder].Add("requirements.txt", text) // any text is valid
			}
		}
		for _, name := range slices.Concat(stated[folder].Requires, stated[folder].Optional) {
			key := needsKey(moduleOf(name))
			settings[key] = append(settings[key], folder+folderEnd...)
		}
	}
	for _, p := range stated {
		delete(settings, needsKey(moduleOf(p.Name)))
	}
	return settings
}

// moduleOf returns the top-level module of a distribution, which is most often its own name.
func moduleOf(distribution string) string {
	name := strings.ReplaceAll(strings.ToLower(distribution), "-", "_")
	switch name {
	case "pyyaml", "pyjwt", "pyserial", "pyzmq":
		return name[2:]
	case "gitpython":
		return "git"
	case "kafka_python", "psycopg2_binary", "mysql_connector_python":
		return name[:strings.IndexByte(name, '_')]
	}
	return name
}

func decodeLayout(encoded []byte) *layout {
	l := new(layout)
	_ = json.Unmarshal(encoded, l) // absent where there is nothing to say
	return l
}

func newProject(folder string, stated *manifest.Python, isBuilt bool) project {
	p := project{Folder: folder, Packages: map[string]string{}, IsBuilt: isBuilt}
	for _, root := range stated.Roots {
		p.Roots = append(p.Roots, path.Join(folder, root))
	}
	for _, root := range stated.TestRoots {
		p.TestRoots = append(p.TestRoots, path.Join(folder, root))
	}
	for name, written := range stated.Folders {
		p.Packages[name] = path.Join(folder, written)
	}
	return p
}
