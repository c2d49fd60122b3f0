// Package resolve is the resolve stage.
package resolve

import (
	"context"
	"errors"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/facts"
	"github.com/compass-graph/compass/internal/lang"
)

// A Source is a file with facts.
type Source struct {
	Path     string
	Language *lang.Language
	Facts    fingerprint.Key
}

// Blobs stores immutable values under their digests, for concurrent use. An
// error from it ends the stage, and is returned as it is.
type Blobs interface {
	Get(fingerprint.Digest) ([]byte, error)
	Put([]byte) (fingerprint.Digest, error)
}

// Input is the tree to resolve.
type Input struct {
	Sources  []Source // sorted by path
	Settings lang.Settings
	// Facts loads the facts of a source of this tree or of the previous one. It is
	// called concurrently, and about once for each file that is needed.
	Facts   func(fingerprint.Key) (*facts.File, error)
	Blobs   Blobs
	Workers int
	// Planned is told how many files will be resolved, before the first one is.
	Planned func(files int)
	// Resolved receives each new result, on the worker that computed it. Other
	// sources keep the result that they had.
	Resolved func(Result) error
}

// A Result is one resolved file.
type Result struct {
	Source int // an index into Input.Sources
	// Cause names the input that made the file be resolved.
	Cause string
	// Fragment has its links in a fixed order, one per source, relation, target and context.
	Fragment graphdoc.Fragment
	Calls    CallCounts
}

// CallCounts sorts a file's call sites by what became of them.
type CallCounts struct{ Resolved, External, Ambiguous, Unresolved int }

// Update resolves the sources whose result may differ from that in the previous
// state, which is nil for a clean build, and returns the next state.
func Update(ctx context.Context, previous []byte, in Input) (next []byte, err error) {
	return nil, errors.ErrUnsupported
}

// Reachable lists the blobs that a state refers to.
func Reachable(state []byte) ([]fingerprint.Digest, error) { return nil, errors.ErrUnsupported }
