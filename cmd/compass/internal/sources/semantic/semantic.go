// Package semantic has a model read documents and media, and makes a layer of the
// concepts that it finds, their links to code, and hyperedges.
//
// A file is a unit. Its text is cut into passages, and passages are packed into
// chunks, each of which is one request. What a reply says is untrusted: it is kept
// as facts, each with a quote from its own passage, and the records are made from
// those. The layer holds each unit's facts too, so it is its own cache.
package semantic

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Name is that of the layer.
const Name = layer.Semantic

// Options say how to read.
type Options struct {
	Provider *provider.Provider
	Deep     bool
	// TokenBudget bounds the text of one chunk.
	TokenBudget, MaxConcurrency     int
	AllowPartial, DedupLLM, NoMedia bool
	// CacheFolder, if set, keeps the compiled PDF engine.
	CacheFolder string
	// Progress, if set, is told of each finished chunk, by one goroutine at a time.
	Progress func(done, total int)
}

// Usage counts the work of a run.
type Usage struct {
	// Read units needed the model, and Cached ones did not.
	Read         int `json:"read"`
	Cached       int `json:"cached"`
	Requests     int `json:"requests"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// DroppedFacts lacked evidence, or had no known relation or end.
	DroppedFacts int `json:"dropped_facts"`
}

// A Job is a run whose units have been read, and of which nothing has been sent.
type Job struct {
	Options
	tree     *layer.Tree
	previous *graphdoc.Layer
	reader   reader
	profile  string
	units    []*unit
	skipped  map[string]string
	pending  *pending

	mutex sync.Mutex
	// Usage and Failures, which has the cause for each missing file, are whole when Run has returned.
	Usage    Usage
	Failures map[string]string
	// unanswered counts the requests in a row that the provider has failed.
	unanswered int
	// answered counts all those that it has not.
	answered int
}

// Prepare reads the units. exports is the layer of Google documents, which may be empty.
func Prepare(ctx context.Context, tree *layer.Tree, previous, exports *graphdoc.Layer, options Options) (*Job, error) {
	j := &Job{Options: options, tree: tree, previous: previous, skipped: map[string]string{}, Failures: map[string]string{}}
	j.reader = reader{j.Provider.Backend, j.Provider.Model, "standard", promptVersion}
	if j.Deep {
		j.reader.Mode = "deep"
	}
	j.profile = j.reader.profile()
	j.pending = &pending{root: tree.Root, profile: j.profile}
	return j, j.readUnits(ctx, exports)
}

// Run asks the model, and returns the layer. What it has paid for stays on disk,
// for the next run, until [Job.Finish] is called.
func (j *Job) Run(ctx context.Context) (*graphdoc.Layer, error) {
	if err := j.transcribeAll(ctx); err != nil {
		return nil, err
	}
	if err := j.askAll(ctx, j.chunks()); err != nil {
		return nil, err
	}
	documents := j.documents()
	if err := j.checkOutcome(documents); err != nil {
		return nil, err
	}
	decisions := loadArchive(j.tree.Root, j.profile).Same
	maps.Copy(decisions, decisionsIn(j.previous.Data))
	d := newDeduper(documents, decisions, j.profile)
	if err := j.breakTies(ctx, d); err != nil {
		return nil, err
	}
	l := &graphdoc.Layer{Name: Name, Provenance: provenanceOf(documents, j.reader), Skipped: j.skipped, Missing: map[string]string{}, Data: d.data()}
	for file := range j.Failures {
		l.Missing[file] = "the model's work on it failed"
	}
	ids := d.ids()
	for _, each := range documents {
		l.Fragments = append(l.Fragments, each.fragment(ids))
	}
	l.Fragments = append(l.Fragments, j.blanks(documents)...)
	return l, j.archiveOthers()
}

// blanks returns an empty fragment for each file that is now left out, but has earlier
// versions. With none that holds, the file would count as stale after every run.
func (j *Job) blanks(versions []*version) (blanks []graphdoc.LayerFragment) {
	for i, v := range versions {
		if file := v.bound.File; j.skipped[file] != "" && (i == 0 || versions[i-1].bound.File != file) {
			if _, bound, err := j.tree.Read(file); err == nil {
				blanks = append(blanks, bound)
			}
		}
	}
	return blanks
}

// Finish is called once the layer is saved. A partial one may still want what was paid for.
func (j *Job) Finish() error {
	if len(j.Failures) > 0 {
		return nil
	}
	return layer.RemoveFiles(j.tree.Root, layer.PendingFolder(Name))
}

// A version is a file at one content, with its facts.
type version struct {
	bound graphdoc.LayerFragment
	stored
	// A fresh version is a current one whose facts were not cached.
	current, fresh bool
}

// keptVersions is how many earlier versions of a file stay, for a return to their branches.
const keptVersions = 4

// documents lists, by path, each file's current version and then its earlier ones.
func (j *Job) documents() (list []*version) {
	now := map[string]*unit{}
	for _, u := range j.units {
		now[u.bound.File] = u
		if !j.gather(u) {
			continue
		}
		delete(j.Failures, u.bound.File) // its own part of a failed request was answered
		by := cmp.Or(u.cachedBy, j.reader)
		list = append(list, &version{u.bound, stored{by.profile(), by, u.content, u.fileType, *u.facts}, true, u.cachedBy == reader{}})
		j.Usage.DroppedFacts += u.facts.Dropped
	}
	earlier := map[string]int{}
	for _, f := range j.previous.Fragments {
		s, ok := storedIn(j.previous, &f)
		u := now[f.File]
		if !ok || f.File == "" || u != nil && u.facts != nil && u.bound.Digest == f.Digest && u.bound.Reads == f.Reads {
			continue
		}
		if _, bound, _ := j.tree.Read(f.File); j.skipped[f.File] != "" && bound.Digest == f.Digest && f.Reads == "" && !j.NoMedia {
			continue // it would hold, although the file is now left out
		}
		if earlier[f.File]++; earlier[f.File] <= keptVersions {
			list = append(list, &version{bound: graphdoc.LayerFragment{File: f.File, Digest: f.Digest, Reads: f.Reads}, stored: s})
		}
	}
	slices.SortStableFunc(list, func(a, b *version) int { return strings.Compare(a.bound.File, b.bound.File) })
	return list
}
