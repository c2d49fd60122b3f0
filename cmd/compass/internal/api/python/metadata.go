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

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// metadata is what a project's files say about it, with the defaults of build backends.
type metadata struct{ manifest.Python }

var dottedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_]*(\.[\pL_][\pL\pN_]*)*$`) })

// readMetadata reads all three files, since setuptools does.
func readMetadata(in *api.Inputs, p api.Project) (*metadata, error) {
	m := new(metadata)
	for _, name := range manifest.PythonFiles {
		text, err := in.Text(filepath.Join(p.Dir(), name))
		if err == nil {
			err = m.Add(name, text)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	m.Roots = append(m.Roots, "src", ".")
	if p.ImportName != "" {
		if m.Imports = []string{p.ImportName}; !dottedName().MatchString(p.ImportName) {
			return nil, fmt.Errorf("%q is not a name that Python can import", p.ImportName)
		}
	} else if m.Imports = outermost(m.Imports); len(m.Imports) == 0 {
		m.Imports = m.discover(in, p.Dir())
	}
	if len(m.Imports) == 0 {
		return nil, errors.New("the project's metadata gives no import name: pass --import-name")
	}
	m.Name = cmp.Or(m.Name, m.Imports[0])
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
	own := strings.NewReplacer("-", "_", ".", "_").Replace(m.Name)
	for _, name := range []string{own, strings.ToLower(own), strings.ReplaceAll(strings.ToLower(m.Name), "-", ".")} {
		if name != "" && m.locate(in, dir, name) != "" {
			return []string{name}
		}
	}
	for _, root := range m.Roots {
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
	candidates := []string{m.Folders[name]}
	for _, root := range m.Roots {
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
