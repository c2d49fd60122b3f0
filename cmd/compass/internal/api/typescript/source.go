package typescript

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

type source struct {
	api.Syntax
	project api.Project
}

func (source) Available() error { return nil }

// A program reads a package's files, each when it is first imported.
type program struct {
	in     *api.Inputs
	dir    string
	config *tsconfig
	index  *api.Index
	files  map[string]*scope
}

func (s source) Extract(ctx context.Context, in *api.Inputs) (*api.Index, error) {
	m, err := api.ReadManifest(in, s.project.File, manifest.ParsePackage)
	if err != nil {
		return nil, err
	}
	config, err := readTSConfig(in, s.project)
	if err != nil {
		return nil, err
	}
	p := &program{in, s.project.Dir(), config, s.NewIndex(m.Text("name"), m.Text("version")), map[string]*scope{}}
	roots := config.roots(in, p.dir)
	atTop := slices.ContainsFunc(routesOf(m), func(r route) bool {
		return r.subpath == "." && len(r.files) > 0 && path.Dir(r.files[0]) == "."
	})
	entries, lost := findEntries(in, p.dir, m, func(target string) []string { return config.sourcesOf(target, roots, atTop) })
	entries = slices.DeleteFunc(entries, func(e *entry) bool { // a pattern reaches only what is built
		return covers(config.exclude, e.File) && strings.Contains(bestPattern(routesOf(m), e.ExportPath), "*")
	})
	for _, r := range lost {
		p.index.Warn("the export %q is left out: no source of %s was found", r.subpath, r.files[0])
	}
	if len(entries) == 0 && len(lost) > 0 {
		return nil, errors.New(p.index.Warnings[0])
	}
	d := &describer{program: p, described: map[*symbol]bool{}, open: map[*scope]bool{}}
	wanted := make([][]*symbol, len(entries))
	for i, e := range entries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		d.within, d.wanted = e.Name, nil
		for _, decl := range d.exportsOf(p.load(e.File)) {
			e.Add(decl)
		}
		p.index.Modules, wanted[i] = append(p.index.Modules, &e.Module), d.wanted
	}
	for i, e := range entries {
		d.within, d.wanted = e.Name, wanted[i]
		d.addUnexported(&e.Module)
	}
	normalize(p.index)
	return p.index, nil
}

// sourcesOf maps build output back as tsc does. A bundler's, or that of a second tsconfig, lies in
// folders that no option names, so those are dropped one by one. Last comes the file itself.
// Where the main entry is atTop of the package, a target's first folder is likely one of the source's too.
func (c *tsconfig) sourcesOf(target string, roots []string, atTop bool) (candidates []string) {
	var places []string
	for _, root := range roots {
		places = slices.Concat(places, moved(target, c.declarationDir, root), moved(target, c.outDir, root))
	}
	if places == nil {
		itself := variants(target, true)
		candidates = slices.DeleteFunc(itself, func(file string) bool {
			return strings.Contains(file, ".d.") || !strings.Contains(path.Ext(file), "ts")
		})
	}
	keepsFolders := places != nil || c.outDir != "" || atTop && path.Dir(target) != "."
	for rest, more := target, true; more && strings.Contains(rest, "*") == strings.Contains(target, "*"); _, rest, more = strings.Cut(rest, "/") {
		for _, root := range append(slices.Clip(roots), "src") {
			if root != "." && moved(target, root, "") == nil && (rest != target || keepsFolders) {
				places = append(places, path.Join(root, rest))
			}
		}
	}
	for _, place := range append(places, target, path.Join("src", target)) {
		candidates = append(candidates, variants(place, true)...)
	}
	return candidates
}

func (p *program) load(name string) *scope {
	if p.files[name] != nil {
		return p.files[name]
	}
	text, err := p.in.Source(p.dir, name)
	if err != nil {
		p.index.Warn("%v", err)
	}
	dialect := parse.TypeScript
	if strings.Contains(path.Ext(name), "js") {
		dialect = parse.JavaScript
	} else if path.Ext(name) == ".tsx" {
		dialect = parse.TSX
	}
	f := &file{dialect.Parse(string(text)), name}
	f.Problems(func(line int, message string) { p.index.Warn("%s:%d: %s", name, line, message) })
	p.files[name] = newScope(f, nil, f.Root(), strings.Contains(path.Base(name), ".d."))
	return p.files[name]
}

// imported returns the file that a specifier leads to, or nil if it is none of the package's.
func (p *program) imported(from *file, specifier string) *scope {
	var places []string
	if strings.HasPrefix(specifier, ".") {
		places = []string{path.Join(path.Dir(from.name), specifier)}
	} else {
		paths := p.config.Option("paths").Items()
		if at, star := manifest.Match(paths, func(v *manifest.Value) string { return v.Key }, specifier); at >= 0 {
			for _, target := range p.config.relative(p.config.Targets(paths[at])) {
				places = append(places, strings.Replace(target, "*", star, 1))
			}
		}
		if p.config.baseURL != "" {
			places = append(places, path.Join(p.config.baseURL, specifier))
		}
	}
	for _, place := range places {
		for _, name := range variants(place, true) {
			if filepath.IsLocal(name) && p.in.Exists(filepath.Join(p.dir, name)) {
				return p.load(name)
			}
		}
	}
	return nil
}
