package python

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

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
	Folder   string
	Roots    []string
	Packages map[string]string // the folders of packages that have another name
}

func isManifest(base string) bool {
	return slices.Contains(manifest.PythonFiles[:], base) || base == "hatch.toml"
}

func loadProject(manifests lang.Manifests) lang.Settings {
	var l layout
	if manifests.Has("__init__.py") {
		l.RootPackage = manifests.RootName(1)
	}
	stated := map[string]*manifest.Python{}
	for _, file := range manifests.Paths() {
		folder := path.Dir(file)
		if stated[folder] == nil {
			stated[folder] = new(manifest.Python)
		}
		text, _ := manifests.Read(file)
		manifest.Report(manifests, file, stated[folder].Add(path.Base(file), text))
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(stated))) {
		if folder != "." {
			l.Projects = append(l.Projects, newProject(folder, stated[folder]))
		}
	}
	if root := stated["."]; root != nil && len(root.Roots)+len(root.TestRoots)+len(root.Folders) > 0 {
		l.Projects = append(l.Projects, newProject(".", root))
	}
	if l.RootPackage == "" && len(l.Projects) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(l) // strings, lists and maps always encode
	return lang.Settings{layoutKey: encoded}
}

func decodeLayout(encoded []byte) *layout {
	l := new(layout)
	_ = json.Unmarshal(encoded, l) // absent where there is nothing to say
	return l
}

func newProject(folder string, stated *manifest.Python) project {
	p := project{Folder: folder, Packages: map[string]string{}}
	for _, root := range slices.Concat(stated.Roots, stated.TestRoots) {
		if root = path.Join(folder, root); !slices.Contains(p.Roots, root) {
			p.Roots = append(p.Roots, root)
		}
	}
	for name, written := range stated.Folders {
		p.Packages[name] = path.Join(folder, written)
	}
	return p
}
