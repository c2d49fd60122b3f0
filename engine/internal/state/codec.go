package state

import (
	"maps"
	"slices"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/overlay"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/tree/project"
)

// format changes with the encoding of a State.
const format = "compass state 5"

// encode starts with room for so many bytes, since growing would cost more than encoding.
func (s *State) encode(room int64) []byte {
	snapshot, layout := s.Snapshot.Encode(), s.Layout.Encode()
	w := wire.Writer{Data: make([]byte, 0, room)}
	w.Text(format)
	s.Program.Stamp.Encode(&w)
	w.Hash(s.Program.Digest)
	w.Hash(s.Extractors)
	w.Text(s.Options)
	w.Bytes(snapshot)
	w.Int(len(s.Sources))
	at := 0
	for i := range s.Sources {
		for s.Snapshot.Files[at].Path != s.Sources[i].Path {
			at++
		}
		w.Int(at)
		s.Sources[i].encode(&w)
	}
	w.Int(len(s.Projects))
	for _, record := range s.Projects {
		record.Encode(&w)
	}
	w.Bytes(s.Layers.Encode())
	s.Commit.encode(&w)
	w.Bool(s.Lags)
	w.Bool(s.Unfinished)
	w.Hash(s.Inputs)
	w.Bytes(s.Analysis)
	w.Int(s.Nodes)
	w.Int(s.Links)
	w.Bytes(layout)
	w.Int(len(s.Retired))
	for _, keys := range s.Retired {
		w.Int(len(keys))
		for _, key := range keys {
			w.Hash(key)
		}
	}
	return w.Data
}

func (c *Commit) encode(w *wire.Writer) {
	w.Bytes(c.Resolve)
	w.Bytes(c.Shared)
	w.Hash(c.SharedFragment)
	w.Text(c.Generation)
	w.Int(len(c.Languages))
	for _, name := range slices.Sorted(maps.Keys(c.Languages)) {
		w.Text(name)
		w.Int(c.Languages[name].Files)
		encodeCalls(w, c.Languages[name].Calls)
	}
}

func decodeCommit(r *wire.Reader) Commit {
	c := Commit{Resolve: orNil(r.Bytes()), Shared: orNil(r.Bytes()), SharedFragment: r.Hash(), Generation: r.Text()}
	c.Languages = map[string]graphdoc.LanguageCounts{}
	for range r.Count() {
		name := r.Text()
		c.Languages[name] = graphdoc.LanguageCounts{Files: r.Int(), Calls: decodeCalls(r)}
	}
	return c
}

func encodeCalls(w *wire.Writer, calls graphdoc.CallCounts) {
	for _, count := range [...]int{calls.Resolved, calls.External, calls.Ambiguous, calls.Unresolved, calls.OutsideValues} {
		w.Int(count)
	}
}

func decodeCalls(r *wire.Reader) graphdoc.CallCounts {
	return graphdoc.CallCounts{Resolved: r.Int(), External: r.Int(), Ambiguous: r.Int(), Unresolved: r.Int(), OutsideValues: r.Int()}
}

func (s *Source) encode(w *wire.Writer) {
	w.Hash(s.Facts)
	w.Bool(s.Binary)
	w.Hash(s.Fragment)
	w.Hash(s.Topology)
	encodeCalls(w, s.Calls)
	for _, list := range [...][]facts.Diagnostic{s.Syntax, s.Limits} {
		w.Int(len(list))
		for _, d := range list {
			w.Int(d.Line)
			w.Text(d.Message)
		}
	}
}

func decode(data []byte) (s *State, err error) {
	r := wire.NewReader(data)
	if r.Text() != format {
		return nil, store.ErrOtherVersion
	}
	s = &State{Program: Program{disk.DecodeStat(r), r.Hash()}, Extractors: r.Hash(), Options: r.Text()}
	if s.Snapshot, err = detect.DecodeSnapshot(wire.NewReader(r.Bytes())); err != nil {
		return nil, err
	}
	files := s.Snapshot.Files
	s.Sources = make([]Source, r.Below(len(files)+1))
	for i, last := 0, -1; i < len(s.Sources); i++ {
		at := r.Below(len(files))
		if at <= last {
			return nil, wire.ErrMalformed
		}
		s.Sources[i], last = decodeSource(r, files[at].Path), at
	}
	for range r.Count() {
		s.Projects = append(s.Projects, project.Decode(r))
	}
	if s.Layers, err = overlay.Decode(r.Bytes()); err != nil {
		return nil, err
	}
	s.Commit, s.Lags, s.Unfinished, s.Inputs = decodeCommit(r), r.Bool(), r.Bool(), r.Hash()
	s.Analysis, s.Nodes, s.Links = orNil(r.Bytes()), r.Int(), r.Int()
	if s.Layout, err = publish.DecodeLayout(r.Bytes()); err != nil {
		return nil, err
	}
	s.Retired = make([][]fingerprint.Key, r.Count())
	for i := range s.Retired {
		for range r.Count() {
			s.Retired[i] = append(s.Retired[i], r.Hash())
		}
	}
	return s, r.Err()
}

func decodeSource(r *wire.Reader, path string) Source {
	return Source{
		Path: path, Facts: r.Hash(), Binary: r.Bool(), Fragment: r.Hash(), Topology: r.Hash(),
		Calls:  decodeCalls(r),
		Syntax: decodeDiagnostics(r), Limits: decodeDiagnostics(r),
	}
}

func decodeDiagnostics(r *wire.Reader) (list []facts.Diagnostic) {
	for range r.Count() {
		list = append(list, facts.Diagnostic{Line: r.Int(), Message: r.Text()})
	}
	return list
}

func orNil(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	return data
}
