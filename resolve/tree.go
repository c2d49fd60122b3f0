package resolve

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A tree is the sources of this run, as the evaluators' eval.World.
type tree struct {
	in     Input
	files  []file // parallel to in.Sources
	byPath map[string]*file
	byID   map[uint32]*file

	offers, askers *index
	tagCounts      map[eval.Tag]int
	tags           map[eval.Question][]string
	settings       sync.Map // decoded, by key

	failure atomic.Pointer[error]
}

type file struct {
	fileState
	source   int
	language *lang.Language
	// before is the file at this path in the previous state, if there was one.
	before *fileState
	// cause is why the file must be resolved; it is empty where it need not be.
	cause string

	once sync.Once
	unit *eval.Unit
}

func newTree(in Input, old *state) *tree {
	t := &tree{
		in: in, files: make([]file, len(in.Sources)),
		byPath: make(map[string]*file, len(in.Sources)), byID: make(map[uint32]*file, len(in.Sources)),
		offers: newIndex(in.Blobs, old.offers), askers: newIndex(in.Blobs, old.askers), tagCounts: old.tags,
	}
	for i, source := range in.Sources {
		f := &t.files[i]
		f.fileState = fileState{path: source.Path, dialect: source.Language.Dialect, facts: source.Facts}
		f.source, f.language = i, source.Language
		t.byPath[f.path] = f
	}
	// The id of a file that goes is free from the next run on, when its postings are gone.
	taken := make(map[uint32]bool, len(old.files))
	for i := range old.files {
		before := &old.files[i]
		taken[before.id] = true
		if f := t.byPath[before.path]; f != nil {
			f.before, f.id, f.questions, f.effort = before, before.id, before.questions, before.effort
		}
	}
	free := uint32(0)
	for i := range t.files {
		f := &t.files[i]
		if f.before == nil {
			for taken[free] {
				free++
			}
			f.id = free
			free++
		}
		t.byID[f.id] = f
	}
	return t
}

func (t *tree) state() *state {
	s := &state{
		files: make([]fileState, len(t.files)), others: t.in.Others,
		offers: t.offers.digests(), askers: t.askers.digests(), tags: t.tagCounts, settings: hashSettings(t.in.Settings),
	}
	for i := range t.files {
		s.files[i] = t.files[i].fileState
	}
	return s
}

func hashSettings(settings lang.Settings) map[string]uint64 {
	hashes := make(map[string]uint64, len(settings))
	for key, value := range settings {
		if value != nil {
			hashes[key] = facts.Hash(string(value))
		}
	}
	return hashes
}

// record replaces the questions that a file is known to have asked.
func (t *tree) record(f *fileState, questions []eval.Question) error {
	before, err := loadPostings(t.in.Blobs, f.questions)
	if err != nil {
		return err
	}
	now := postingsOf(questions, f.id)
	if slices.Equal(before, now) {
		return nil
	}
	t.askers.change(before, now)
	f.questions, err = storePostings(t.in.Blobs, now)
	return err
}

func (t *tree) fail(err error) { t.failure.CompareAndSwap(nil, &err) }

func (t *tree) err() error {
	if err := t.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// load returns a file's unit, or nil after a failure.
func (t *tree) load(f *file) *eval.Unit {
	f.once.Do(func() {
		loaded, err := t.in.Facts(f.facts)
		if err != nil {
			t.fail(err)
			return
		}
		f.unit = eval.NewUnit(f.path, f.language.Name, loaded, f.language.Rules)
	})
	return f.unit
}

func (t *tree) Has(path string) bool { return t.byPath[path] != nil }

func (t *tree) HasOther(path string) bool {
	_, found := slices.BinarySearch(t.in.Others, path)
	return found
}

func (t *tree) Below(prefix string) (paths []string) {
	sources := t.in.Sources
	at, _ := slices.BinarySearchFunc(sources, prefix, func(s Source, prefix string) int { return strings.Compare(s.Path, prefix) })
	for ; at < len(sources) && strings.HasPrefix(sources[at].Path, prefix); at++ {
		paths = append(paths, sources[at].Path)
	}
	return paths
}

func (t *tree) Unit(path string) *eval.Unit {
	if f := t.byPath[path]; f != nil {
		return t.load(f)
	}
	return nil
}

func (t *tree) Offering(q eval.Question) []*eval.Unit {
	postings, err := t.offers.lookUp(q)
	if err != nil {
		t.fail(err)
	}
	files := make([]*file, 0, len(postings))
	for _, p := range postings {
		if f := t.byID[p.id()]; f != nil {
			files = append(files, f)
		}
	}
	slices.SortFunc(files, func(a, b *file) int { return a.source - b.source })
	units := make([]*eval.Unit, 0, len(files))
	for _, f := range files {
		if unit := t.load(f); unit != nil {
			units = append(units, unit)
		}
	}
	return units
}

func (t *tree) Tags(q eval.Question) []string { return t.tags[q] }

func (t *tree) Setting(key string, decode func([]byte) any) any {
	value, ok := t.settings.Load(key)
	if !ok {
		value, _ = t.settings.LoadOrStore(key, decode(t.in.Settings[key]))
	}
	return value
}
