package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/graph/fragment"
)

// The ledger is stored in shards, by the top bits of each file's hash, so that
// an edit rewrites only a few dozen entries.
const (
	shardBits  = 6
	shardCount = 1 << shardBits
)

func shardOf(hash uint64) int { return int(hash >> (64 - shardBits)) }

// updateLedger brings the previous run's entries up to date with the input.
func (r *run) updateLedger() error {
	deleted, err := r.loadLedger()
	if err != nil {
		return err
	}
	var dirty [shardCount]bool
	for i := range deleted {
		dirty[shardOf(deleted[i].hash)] = true
		if err := r.post(&deleted[i], -1); err != nil {
			return err
		}
	}
	for i := range r.entries {
		if err := r.replaceTopology(&r.entries[i], r.Files[i].Topology); err != nil {
			return err
		}
	}
	for i := range r.entries {
		e := &r.entries[i]
		if e.changes = sumChanges(e.changes); e.stale || len(e.changes) > 0 {
			dirty[shardOf(e.hash)] = true
			if err := r.settle(i); err != nil {
				return err
			}
		}
	}
	return r.saveLedger(&dirty)
}

func sumChanges(changes []usage) []usage {
	if len(changes) == 0 {
		return nil
	}
	return sumUsages(changes)
}

// loadLedger gives each file its previous entry, and returns those left over.
func (r *run) loadLedger() (deleted []entry, err error) {
	r.entries, r.byHash = make([]entry, len(r.Files)), newIndex(len(r.Files))
	r.order = make([]hashed, len(r.Files))
	for i, file := range r.Files {
		id := file.ID()
		r.order[i] = hashed{hashID(id), i}
		r.entries[i].hash = r.order[i].hash
		if r.byHash.add(r.order[i].hash, i) != i {
			return nil, fmt.Errorf("merge %s: %w", file.Path, &fragment.ConflictError{ID: id})
		}
	}
	slices.SortFunc(r.order, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	err = r.previous.eachEntry(r.Blobs.Get, func(e entry) {
		if at := r.byHash.find(e.hash); at >= 0 {
			r.entries[at] = e
		} else {
			deleted = append(deleted, e)
		}
	})
	return deleted, err
}

// eachEntry visits the state's ledger.
func (s *state) eachEntry(get func(fingerprint.Digest) ([]byte, error), visit func(entry)) error {
	for _, digest := range s.shards {
		if digest == (fingerprint.Digest{}) {
			continue
		}
		data, err := get(digest)
		if err != nil {
			return err
		}
		reader := wire.NewReader(data)
		for range reader.Count() {
			visit(decodeEntry(reader))
		}
		if err := reader.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) replaceTopology(e *entry, digest fingerprint.Digest) error {
	if e.topology == digest {
		return nil
	}
	if err := r.ctx.Err(); err != nil {
		return err
	}
	if e.topology != (fingerprint.Digest{}) {
		if err := r.post(e, -1); err != nil {
			return err
		}
	}
	e.topology, e.loaded, e.stale = digest, nil, true
	if err := r.post(e, 1); err != nil {
		return err
	}
	e.summarise(e.loaded)
	return nil
}

// post adds a file's use of other files' symbols to their entries, or takes it
// away. An owner that is not a file is left to resolveEdges.
func (r *run) post(e *entry, sign int32) error {
	t, err := r.topology(e)
	if err != nil {
		return err
	}
	for i, u := range t.usages() {
		owner := t.foreign[i].owner
		if at := r.byHash.find(owner); at >= 0 && u.hash != owner {
			target := &r.entries[at]
			target.changes = append(target.changes, usage{u.hash, sign * u.mentions, sign * u.files, sign * u.uses, sign * u.members})
		} else if u.hash != owner && sign > 0 {
			return r.missingEnd(u.hash)
		}
	}
	return nil
}

// settle applies the changes in a file's usage, checks that each used symbol
// exists, and finds the file's hub.
func (r *run) settle(file int) error {
	e := &r.entries[file]
	t, err := r.topology(e)
	if err != nil {
		return err
	}
	list, err := decodeUsages(e.usage)
	if err != nil {
		return err
	}
	list = sumUsages(append(list, e.changes...))
	slices.SortFunc(list, func(a, b usage) int { return cmp.Compare(a.hash, b.hash) })
	for _, u := range list {
		if _, found := slices.BinarySearch(t.nodes, u.hash); !found && !t.hasField(u.hash) {
			return r.missingEnd(u.hash)
		}
	}
	e.usage, e.changes = encodeUsages(list), nil
	_, e.hasMain = slices.BinarySearch(t.nodes, hashID(mainID(r.Files[file].Path)))
	e.hub, e.hubScore = nil, 0
	best := -1
	for node, d := range t.degrees(list) {
		if d.score() > e.hubScore {
			best, e.hubScore = node, d.score()
		}
	}
	if best >= 0 {
		e.hub = t.name(best)
	}
	return nil
}

func (r *run) saveLedger(dirty *[shardCount]bool) (err error) {
	rest := r.order
	for shard := range shardCount {
		count := 0
		for count < len(rest) && shardOf(rest[count].hash) == shard {
			count++
		}
		if !dirty[shard] {
			r.next.shards[shard] = r.previous.shards[shard]
		} else if count > 0 {
			w := wire.Writer{Data: make([]byte, 0, 1024*count)}
			w.Int(count)
			for _, file := range rest[:count] {
				r.entries[file.index].encode(&w)
			}
			if r.next.shards[shard], err = r.Blobs.Put(w.Data); err != nil {
				return err
			}
		}
		rest = rest[count:]
	}
	return nil
}

func (r *run) topology(e *entry) (_ *topology, err error) {
	if e.loaded == nil {
		e.loaded, err = r.loadTopology(e.topology)
	}
	return e.loaded, err
}

func (r *run) loadTopology(digest fingerprint.Digest) (*topology, error) {
	data, err := r.Blobs.Get(digest)
	if err != nil {
		return nil, err
	}
	return decodeTopology(data)
}

// resolveEdges finds the file of each edge. An owner that is neither a file nor
// a shared node has been deleted under a link, or never existed.
func (r *run) resolveEdges(s *share) error {
	for i := range s.edges {
		e := &s.edges[i]
		if e.file = int32(r.byHash.find(e.owner)); e.file < 0 && r.sharedByHash.find(e.owner) < 0 {
			return r.missingEnd(e.owner)
		}
	}
	return nil
}

// missingEnd describes the first link at a missing node, or at a symbol of a
// missing file. It reads every fragment, which only a failed build pays for.
func (r *run) missingEnd(hash uint64) error {
	for _, file := range r.Files {
		data, err := r.Blobs.Get(file.Fragment)
		if err != nil {
			return err
		}
		f, err := fragment.Decode(data)
		if err != nil {
			return err
		}
		for _, l := range slices.Concat(f.Links, f.SharedLinks) {
			for _, id := range [...]string{l.Source, l.Target} {
				if hashID(id) == hash || hashID(graphdoc.OwnerID(id)) == hash {
					return fmt.Errorf("merge %s: %w", file.Path, &fragment.MissingEndError{Link: l, End: id})
				}
			}
		}
	}
	return fmt.Errorf("the ledger counts a link that no file has: %w", wire.ErrMalformed)
}
