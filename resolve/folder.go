package resolve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/tree/parse"
	"github.com/compass-graph/compass/internal/tree/project"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// Folder scans a folder and returns its nodes and links, as a build would publish them without
// communities or layers. The notes say what could not be read or understood.
//
// It uses no cache and writes nothing, and it holds the whole graph in memory. For a tree that
// you will ask about again, engine.Build is much faster.
func Folder(ctx context.Context, options detect.Options) (*graphdoc.Graph, []detect.Note, error) {
	f := &folder{}
	if err := f.extract(ctx, options); err != nil {
		return nil, nil, fmt.Errorf("extract %s: %w", options.Root, err)
	}
	if err := f.loadProjects(options); err != nil {
		return nil, nil, fmt.Errorf("read the manifests of %s: %w", options.Root, err)
	}
	graph, err := f.resolve(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("resolve %s: %w", options.Root, err)
	}
	slices.SortStableFunc(f.notes, func(a, b detect.Note) int { return cmp.Compare(a.Path, b.Path) })
	return graph, f.notes, nil
}

// A folder is the work of one call of Folder. It stands in for the cache.
type folder struct {
	sources  []Source
	snapshot *detect.Snapshot
	projects []*project.Record
	notes    []detect.Note
	facts    sync.Map // of *facts.File, by key
	blobs    sync.Map // of []byte, by digest
}

func (f *folder) extract(ctx context.Context, options detect.Options) error {
	options.IsManifest = lang.ManifestsOf(all.Languages())
	tree, err := detect.Begin(ctx, options, rescan.Request{}, nil)
	if err != nil {
		return err
	}
	pending := tree.Pending()
	found := make([]*facts.File, len(tree.Files))
	err = inParallel(ctx, runtime.GOMAXPROCS(0), len(pending), func(i int) (err error) {
		found[pending[i]], err = extractFile(tree, pending[i])
		return err
	})
	if err != nil {
		return err
	}
	f.notes = tree.Warnings
	for i, file := range tree.Files {
		if file.Skip != detect.NotSkipped {
			f.note(file.Path, 0, file.Skip.String())
		}
		if found[i] == nil {
			continue
		}
		key := fingerprint.For("facts").Text("path", file.Path).Key()
		f.facts.Store(key, found[i])
		f.sources = append(f.sources, Source{Path: file.Path, Language: all.Dialect(file.Language.Dialect), Facts: key})
		f.noteAll(file.Path, found[i].Diagnostics)
	}
	f.snapshot, _ = tree.Finish()
	return nil
}

// extractFile returns nil for a file that is no source.
func extractFile(tree *detect.Tree, index int) (*facts.File, error) {
	file := &tree.Files[index]
	data, err := tree.Read(index)
	if err != nil || file.Language == nil || !file.HasContent() {
		return nil, err
	}
	language := all.Dialect(file.Language.Dialect)
	if language == nil {
		return nil, fmt.Errorf("%s: Compass has no extractor for %q", file.Path, file.Language.Dialect)
	}
	text, err := parse.Text(data)
	if errors.Is(err, parse.ErrBinary) {
		return nil, nil
	}
	_, found := parse.Facts(language, file, text)
	return found, nil
}

func (f *folder) loadProjects(options detect.Options) error {
	root, err := filepath.Abs(options.Root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return err
	}
	var needed []*lang.Project
	for _, source := range f.sources {
		needed = project.Need(needed, source.Language)
	}
	tree := project.Tree{Root: root, Snapshot: f.snapshot, MaxBytes: cmp.Or(options.MaxSourceBytes, detect.DefaultMaxSourceBytes)}
	for _, p := range needed {
		record, err := project.Load(p, tree)
		if err != nil {
			return err
		}
		f.projects = append(f.projects, record)
		for _, d := range record.Diagnostics {
			f.note(d.Path, d.Line, d.Message)
		}
	}
	return nil
}

func (f *folder) resolve(ctx context.Context) (*graphdoc.Graph, error) {
	results := make([]Result, len(f.sources))
	in := Input{Sources: f.sources, Languages: all.Languages(), Facts: f.load, Blobs: f, Workers: runtime.GOMAXPROCS(0)}
	in.Describe(f.snapshot, f.projects)
	in.Resolved = func(result Result) error {
		results[result.Source] = result
		return fragment.Dedup(&results[result.Source].Fragment)
	}
	if _, err := Update(ctx, nil, in); err != nil {
		return nil, err
	}
	var graph graphdoc.Graph
	var shared fragment.Merger
	for i, result := range results {
		graph.Nodes = append(graph.Nodes, result.Fragment.Nodes...)
		graph.Links = append(graph.Links, result.Fragment.Links...)
		if err := shared.Add(&result.Fragment); err != nil {
			return nil, err
		}
		f.noteAll(f.sources[i].Path, result.Diagnostics)
	}
	last := shared.Finish()
	fragment.ContainOutsideSymbols(last)
	graph.Nodes = append(graph.Nodes, last.Nodes...)
	graph.Links = append(graph.Links, last.Links...)
	return &graph, nil
}

func (f *folder) noteAll(path string, diagnostics []facts.Diagnostic) {
	for _, d := range diagnostics {
		f.note(path, int(d.Line), d.Message)
	}
}

func (f *folder) note(path string, line int, message string) {
	if line > 0 {
		message = fmt.Sprintf("line %d: %s", line, message)
	}
	f.notes = append(f.notes, detect.Note{Path: path, Message: message})
}

// load and Get are asked only for what this run stored.
func (f *folder) load(key fingerprint.Key) (*facts.File, error) {
	found, _ := f.facts.Load(key)
	return found.(*facts.File), nil
}

func (f *folder) Get(digest fingerprint.Digest) ([]byte, error) {
	data, _ := f.blobs.Load(digest)
	return data.([]byte), nil
}

func (f *folder) Put(data []byte) (fingerprint.Digest, error) {
	digest := fingerprint.Of(data)
	f.blobs.Store(digest, data)
	return digest, nil
}
