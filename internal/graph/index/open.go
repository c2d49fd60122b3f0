package index

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/edsrzf/mmap-go"
	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
)

// Open returns the index in dir if it is whole and belongs to the graph.json
// with this digest. Otherwise the error is ErrUnusable.
func Open(dir, generation string) (*Index, error) {
	d, err := readDirectory(dir)
	if err != nil || d.generation != generation {
		return nil, ErrUnusable
	}
	path := filepath.Join(dir, packName)
	if _, err := disk.Stamp(path); err != nil {
		return nil, ErrUnusable
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, ErrUnusable
	}
	defer func() { _ = file.Close() }()
	pack, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, ErrUnusable
	}
	if int64(len(pack)) < d.pack.Size || verify(pack, d.entries) != nil {
		_ = pack.Unmap()
		return nil, ErrUnusable
	}
	x := newIndex(pack, d.entries)
	x.release = pack.Unmap
	return x, nil
}

func verify(pack []byte, entries []entry) error {
	var group errgroup.Group
	for share := range slices.Chunk(entries, len(entries)/runtime.GOMAXPROCS(0)+1) {
		group.Go(func() error {
			for _, e := range share {
				if e.size < headerSize || checksum(pack[e.offset:e.offset+e.size]) != e.checksum {
					return ErrUnusable
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// Rebuild returns the index of a graph that was read from graph.json, and leaves
// it in dir for the next reader, if it can.
func Rebuild(dir, generation string, graph *graphdoc.Graph) *Index {
	var e encoder
	var pack []byte
	d := directory{generation: generation}
	for _, f := range fragments(graph) {
		start := len(pack)
		pack, _ = e.encode(pack, f.nodes, func(visit func(*graphdoc.Link)) error { // it fails only if this does
			for _, link := range f.links {
				visit(link)
			}
			return nil
		})
		d.entries = append(d.entries, entry{offset: start, size: len(pack) - start, checksum: checksum(pack[start:])})
	}
	_ = os.Mkdir(dir, 0o777) // a failure shows in the next step
	if disk.Replace(filepath.Join(dir, packName), func(file *os.File) error { _, err := file.Write(pack); return err }) == nil {
		_ = d.write(dir) // without it, the next reader does this again
	}
	return newIndex(pack, d.entries)
}

type fragment struct {
	nodes []graphdoc.Node
	links []*graphdoc.Link
}

// fragments parts a graph as it was before merging: each file, then the shared records.
func fragments(graph *graphdoc.Graph) []fragment {
	var parts []fragment
	partOf := map[string]int{}
	rest := graph.Nodes
	for len(rest) > 0 && rest[0].Kind == "file" {
		size := 1
		for size < len(rest) && rest[size].SourceFile == rest[0].SourceFile {
			size++
		}
		partOf[rest[0].SourceFile] = len(parts)
		parts, rest = append(parts, fragment{nodes: rest[:size]}), rest[size:]
	}
	parts = append(parts, fragment{nodes: rest})
	for i := range graph.Links {
		part, ok := partOf[graph.Links[i].SourceFile]
		if !ok {
			part = len(parts) - 1
		}
		parts[part].links = append(parts[part].links, &graph.Links[i])
	}
	return parts
}
