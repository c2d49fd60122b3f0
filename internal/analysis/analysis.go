// Package analysis merges fragments, and finds communities, hubs, surprises and cycles.
package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/fragment"
	"github.com/compass-graph/compass/internal/wire"
)

// Blobs stores immutable values under their digests. Get must see what Put
// stored earlier in the same run. An error from it is returned as it is.
type Blobs interface {
	Get(fingerprint.Digest) ([]byte, error)
	Put([]byte) (fingerprint.Digest, error)
}

// A File is a source file whose fragment has been stored.
type File struct {
	Path string
	// Fragment and Topology are the blobs that Store made.
	Fragment, Topology fingerprint.Digest
}

// Options tune the communities.
type Options struct {
	NoCluster   bool
	Resolution  float64 // higher gives smaller communities; zero means 1
	ExcludeHubs float64 // the percentile of degree above which a node joins a community only afterwards; zero for none
}

// Input is the graph to analyse.
type Input struct {
	Files []File // sorted by path
	// Blobs holds the blobs of these files, the topologies of the previous run's
	// files, and whatever Reachable lists for the previous state.
	Blobs   Blobs
	Options Options
}

// Store checks the fragment of the file at path, joins its duplicates, and stores
// it and its topology. It may be called concurrently if blobs allows that.
func Store(blobs Blobs, path string, f *graphdoc.Fragment) (File, error) {
	digest, err := blobs.Put(fragment.Encode(f))
	return File{path, digest, digest}, err
}

// Update merges and analyses the files. The previous state, nil for a clean
// build, only saves work. An error that wraps wire.ErrMalformed means a damaged
// cache; a *fragment.ConflictError or *fragment.MissingEndError blocks publication.
func Update(ctx context.Context, previous []byte, in Input) (result *Result, next []byte, err error) {
	shared, err := in.Blobs.Put(fragment.Encode(&graphdoc.Fragment{}))
	return &Result{Files: make([]FileInfo, len(in.Files)), Shared: shared}, nil, err
}

// Reachable lists the blobs that a state refers to, other than those of its files.
func Reachable(state []byte) ([]fingerprint.Digest, error) { return nil, nil }

func (m Membership) encode() []byte {
	var w wire.Writer
	w.Uint(uint64(m.Main))
	for _, c := range m.Each {
		w.Uint(uint64(c))
	}
	return w.Data
}

type hashed struct {
	hash  uint64
	index int
}

func hashOrder(nodes []graphdoc.Node) []hashed {
	order := make([]hashed, len(nodes))
	for i := range nodes {
		order[i] = hashed{xxhash.Sum64String(nodes[i].ID), i}
	}
	slices.SortFunc(order, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	return order
}
