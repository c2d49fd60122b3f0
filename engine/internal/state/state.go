// Package state is what the cache knows about one tree.
//
// State files are the only roots of the value store, and the only things in the
// cache that change. One is written after every value that it names, by a
// rename, so a crash leaves an older state that is still true.
package state

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/overlay"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/tree/project"
	"github.com/compass-graph/compass/resolve"
)

// A State is the outcome of a build. The zero State is that of no build.
type State struct {
	Program    Program
	Extractors fingerprint.Key
	// Options is the text of the recipe of the options that affect the output.
	Options string

	Snapshot *detect.Snapshot
	Sources  []Source // sorted by path
	Projects []*project.Record
	Layers   overlay.State
	Commit
	Publication
	// Lags says that there was a commit since the Publication.
	Lags bool
	// Unfinished says that an interrupt left some sources unresolved. Resolve knows which.
	Unfinished bool

	// Retired lists the facts that each of the last builds stopped using, newest first.
	Retired [][]fingerprint.Key
}

// A Commit is what queries need beyond the sources' results.
type Commit struct {
	// Resolve and Shared belong to resolve and to analysis.MergeShared.
	Resolve, Shared []byte
	SharedFragment  fingerprint.Digest
	// Generation names the query index; it is empty where that was not written.
	Generation string
	Languages  map[string]graphdoc.LanguageCounts
}

// A Publication describes the published files.
type Publication struct {
	Analysis     []byte // belongs to that stage
	Nodes, Links int
	Layout       publish.Layout
	// Inputs is what SumInputs gave when they were published.
	Inputs fingerprint.Digest
}

// SumInputs sums up all that decides the output, other than what the manifest says of the scanned files.
func (s *State) SumInputs() fingerprint.Digest {
	var w wire.Writer
	w.Hash(s.Program.Digest)
	w.Text(s.Options)
	for i := range s.Sources {
		w.Hash(s.Sources[i].Facts)
	}
	s.Snapshot.FolderLinks.Encode(&w)
	for _, record := range s.Projects {
		record.Encode(&w)
	}
	s.Layers.EncodeInputs(&w)
	return fingerprint.Of(w.Data)
}

// A Program identifies an executable.
type Program struct {
	Stamp  disk.Stat
	Digest fingerprint.Digest
}

// A Source holds the results of one source file. A Binary one has no facts
// under its key, and nothing else.
type Source struct {
	Path               string
	Facts              fingerprint.Key
	Binary             bool
	Fragment, Topology fingerprint.Digest
	Calls              graphdoc.CallCounts
	// Syntax has the extractor's diagnostics, and Limits the resolver's.
	Syntax, Limits []facts.Diagnostic
}

// WorkingTree names the state of the files on disk.
const WorkingTree = "worktree"

const suffix = ".state"

// Load reads the state of the named tree from the cache folder. Where there is
// none it returns the zero State.
func Load(cache, tree string) (*State, error) {
	data, err := store.ReadFile(filepath.Join(cache, tree+suffix))
	if data == nil {
		return new(State), err
	}
	s, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", store.ErrDamaged, tree+suffix, err)
	}
	return s, nil
}

// Stamp tells one version of a tree's state file from another. It is zero where there is none.
func Stamp(cache, tree string) disk.Stat {
	stamp, _ := disk.Stamp(filepath.Join(cache, tree+suffix))
	return stamp
}

// Save replaces the state of the named tree.
func (s *State) Save(cache, tree string) error {
	last := Stamp(cache, tree).Size
	return store.WriteFile(filepath.Join(cache, tree+suffix), s.encode(last+last/16+1<<12))
}

// Snapshots returns that of each state.
func Snapshots(states []*State) []*detect.Snapshot {
	snapshots := make([]*detect.Snapshot, len(states))
	for i, s := range states {
		snapshots[i] = s.Snapshot
	}
	return snapshots
}

func trees(cache string) (names []string, err error) {
	entries, err := os.ReadDir(cache)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), suffix); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// RemoveAll forgets every tree.
func RemoveAll(cache string) error {
	names, err := trees(cache)
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(cache, name+suffix)))
	}
	return err
}

// ForgetResults drops all that depends on the program rather than on the
// extractors' versions.
func (s *State) ForgetResults() {
	s.Projects, s.Commit, s.Analysis, s.Layers = nil, Commit{}, nil, overlay.State{}
	s.Layout.ForgetPieces()
}

// ForgetPublished makes the state fit for another output folder.
func (s *State) ForgetPublished() {
	s.Publication, s.Lags = Publication{Analysis: s.Analysis}, true
}

const (
	// The facts retired by the last recentBuilds survive any collection, so that a
	// return to the branch just left parses nothing. Older ones may, if they fit.
	recentBuilds = 4
	retiredSlack = 256
)

// Retire carries over the previous state's retired facts, after those of its
// sources that s has replaced or lost.
func (s *State) Retire(previous *State) {
	var gone []fingerprint.Key
	cursor := Cursor(s.Sources)
	for i := range previous.Sources {
		old := &previous.Sources[i]
		if now := cursor.Seek(old.Path); !old.Binary && (now == nil || now.Facts != old.Facts) {
			gone = append(gone, old.Facts)
		}
	}
	s.Retired = nil
	if len(gone) > 0 {
		s.Retired = append(s.Retired, gone)
	}
	room := len(s.Sources) + retiredSlack
	for _, keys := range previous.Retired {
		if room -= len(keys); room < 0 && len(s.Retired) >= recentBuilds {
			break
		}
		s.Retired = append(s.Retired, keys)
	}
}

// A Cursor finds sources by paths that come in ascending order.
type Cursor []Source

// Seek returns the source at path, or nil.
func (c *Cursor) Seek(path string) *Source {
	for len(*c) > 0 && (*c)[0].Path < path {
		*c = (*c)[1:]
	}
	if len(*c) > 0 && (*c)[0].Path == path {
		return &(*c)[0]
	}
	return nil
}

// Roots lists the values that the state files in the cache folder reach.
func Roots(cache string, program fingerprint.Digest, get func(fingerprint.Digest) ([]byte, error)) (roots store.Roots, err error) {
	names, err := trees(cache)
	if err != nil {
		return roots, err
	}
	for _, name := range names {
		s, err := Load(cache, name)
		if err != nil {
			return roots, err
		}
		if s.Program.Digest != program {
			s.ForgetResults()
		}
		if err := s.addRoots(&roots, get); err != nil {
			return roots, err
		}
	}
	return roots, nil
}

func (s *State) addRoots(roots *store.Roots, get func(fingerprint.Digest) ([]byte, error)) error {
	for i := range s.Sources {
		if source := &s.Sources[i]; !source.Binary {
			roots.Live = append(roots.Live, source.Facts, source.Fragment, source.Topology)
		}
	}
	ofResolve, err := resolve.Reachable(s.Resolve)
	if err != nil {
		return err
	}
	ofShared, err := analysis.Reachable(s.Shared, get)
	if err != nil {
		return err
	}
	ofAnalysis, err := analysis.Reachable(s.Analysis, get)
	if err != nil {
		return err
	}
	ofLayers, err := s.Layers.Reachable(get)
	if err != nil {
		return err
	}
	for _, digest := range slices.Concat(ofResolve, ofShared, ofAnalysis, ofLayers) {
		roots.Live = append(roots.Live, digest)
	}
	// A build that retired many facts at once left a branch, to which a return is likely.
	recent := min(recentBuilds, len(s.Retired))
	older := slices.Clone(s.Retired[recent:])
	slices.SortStableFunc(older, func(a, b []fingerprint.Key) int { return len(b) - len(a) })
	for _, key := range slices.Concat(s.Retired[:recent]...) {
		roots.Recent = append(roots.Recent, key)
	}
	for _, key := range slices.Concat(older...) {
		roots.Spare = append(roots.Spare, key)
	}
	return nil
}
