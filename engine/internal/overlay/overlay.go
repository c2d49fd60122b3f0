// Package overlay merges layers into the fragments of a tree.
//
// Every record of a layer goes to the part of its owner: a node to what stands
// before "#" in its ID, and a link to the owner of its source. An owner is a
// source file, whose fragment is then amended, or else becomes a part of its own,
// as a table or a PDF does. Later stages can't tell such a part from a file's.
//
// The result is a function of the layers, the digests of the files that they are
// bound to, and the sources' fragments. An edit must not read the layers, so they
// are cut once into a plan of stored pieces, and each part is memoised on its
// pieces, its own fragment, and the node sets that its links lead into.
package overlay

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A State is what one build leaves for the next. The zero State is that of a tree with no layer.
type State struct {
	Layers []input // the layers' files, by name
	Bound  []input // files that fragments are bound to, and of which a scan keeps no digest
	Plan   fingerprint.Digest
	Parts  []memo
	Names  []declared
	// Reports has one for each layer, so that a run with nothing to merge can still tell of them.
	Reports []Report
}

// A Report says what a merge made of a layer. It has no provenance.
type Report struct {
	Name string
	graphdoc.LayerState
	// Exposed is [layer.IsExposed].
	Exposed bool
}

// A memo is one merged part.
type memo struct {
	Key                fingerprint.Key
	Fragment, Topology fingerprint.Digest
	// Settled is how the counts of the file's calls change.
	Settled graphdoc.CallCounts
	Losses  []loss
}

// A loss counts the links of a layer that a part had to leave out.
type loss struct{ Layer, Dropped, Unbound int }

// declared lists the symbols of a source's fragment whose names some layer mentions.
type declared struct {
	Fragment fingerprint.Digest
	Symbols  []symbol
}

type symbol struct{ Name, ID string }

// Encode returns nothing for a tree with no layer, which so pays nothing.
func (s *State) Encode() []byte {
	if len(s.Layers) == 0 {
		return nil
	}
	return marshal(s)
}

// EncodeInputs writes what the layers and their files hold, without what merely vouches for that.
func (s *State) EncodeInputs(w *wire.Writer) {
	for _, in := range slices.Concat(s.Layers, s.Bound) {
		w.Text(in.Path)
		w.Hash(in.Digest)
		w.Text(in.Refused)
	}
}

// Decode reads what Encode wrote.
func Decode(data []byte) (s State, err error) {
	if len(data) > 0 {
		err = unmarshal(data, &s)
	}
	return s, err
}

// Reachable lists the stored values that the state names, and those that its plan does.
func (s *State) Reachable(get func(fingerprint.Digest) ([]byte, error)) ([]fingerprint.Digest, error) {
	if len(s.Layers) == 0 {
		return nil, nil
	}
	p, err := loadPlan(get, s.Plan)
	if err != nil {
		return nil, err
	}
	digests := []fingerprint.Digest{s.Plan}
	for _, o := range p.Owners {
		for _, each := range o.Pieces {
			digests = append(digests, each.Records)
		}
	}
	for _, m := range s.Parts {
		digests = append(digests, m.Fragment, m.Topology)
	}
	return digests, nil
}

func marshal(value any) []byte {
	var data bytes.Buffer
	_ = gob.NewEncoder(&data).Encode(value) // plain data, into memory
	return data.Bytes()
}

func unmarshal(data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%w: %w", wire.ErrMalformed, err)
	}
	return nil
}
