package analysis

import (
	"fmt"
	"slices"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/graph/fragment"
)

// mergeShared makes one record of each package, placeholder and link among them.
func (r *run) mergeShared() error {
	size := 0
	for i := range r.entries {
		size += len(r.entries[i].shared) + 12
	}
	inputs := wire.Writer{Data: make([]byte, 0, size)}
	for i := range r.entries {
		inputs.Fixed(r.entries[i].hash)
		inputs.Bytes(r.entries[i].shared)
	}
	key := fingerprint.For("shared records").Digest("files", fingerprint.Of(inputs.Data)).Key()
	data, err := r.memo(key, r.encodeShared)
	if err != nil {
		return err
	}
	reader := wire.NewReader(data)
	r.next.shared, r.result.Links = reader.Hash(), reader.Int()
	r.sharedNodes = make([]uint64, reader.Count())
	r.sharedByHash = newIndex(len(r.sharedNodes))
	for i := range r.sharedNodes {
		r.sharedNodes[i] = reader.Fixed()
		r.sharedByHash.add(r.sharedNodes[i], i)
	}
	r.packageImports = make([][2]uint64, reader.Count())
	for i := range r.packageImports {
		r.packageImports[i] = [2]uint64{reader.Fixed(), reader.Fixed()}
	}
	r.result.Shared, r.result.Nodes = r.next.shared, len(r.sharedNodes)
	return reader.Err()
}

// encodeShared stores the merged records, and returns their digest, the number
// of links, the nodes' hashes and the ends of each depends_on.
func (r *run) encodeShared() ([]byte, error) {
	var merger fragment.Merger
	for i := range r.entries {
		if len(r.entries[i].shared) == 0 {
			continue
		}
		f, err := fragment.Decode(r.entries[i].shared)
		if err != nil {
			return nil, err
		}
		if err := merger.Add(f); err != nil {
			return nil, fmt.Errorf("merge %s: %w", r.Files[i].Path, err)
		}
	}
	merged := merger.Finish()
	// A file that a document links to has a shared node only until a layer gives it a fragment.
	merged.Nodes = slices.DeleteFunc(merged.Nodes, func(n graphdoc.Node) bool { return n.Kind == "file" && r.byHash.find(hashID(n.ID)) >= 0 })
	order := hashOrder(merged.Nodes)
	exists := newIndex(len(order))
	for rank, node := range order {
		if exists.add(node.hash, rank) != rank || r.byHash.find(node.hash) >= 0 {
			return nil, &fragment.ConflictError{ID: merged.Nodes[node.index].ID}
		}
	}
	for i := range merged.Links { // these join shared nodes and files, never symbols
		for _, id := range [...]string{merged.Links[i].Source, merged.Links[i].Target} {
			if hash := hashID(id); exists.find(hash) < 0 && r.byHash.find(hash) < 0 {
				return nil, r.missingEnd(hash)
			}
		}
	}
	digest, err := r.Blobs.Put(fragment.Encode(merged))
	var w wire.Writer
	w.Hash(digest)
	w.Int(len(merged.Links))
	w.Int(len(order))
	for _, node := range order {
		w.Fixed(node.hash)
	}
	imports := slices.DeleteFunc(merged.Links, func(l graphdoc.Link) bool { return l.Relation != graphdoc.DependsOn })
	w.Int(len(imports))
	for i := range imports {
		w.Fixed(hashID(imports[i].Source))
		w.Fixed(hashID(imports[i].Target))
	}
	return w.Data, err
}
