package resolve

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// A posting ties the top 40 bits of a question to a file's id. Two questions
// that share those bits cost a needless load or resolve, and never a wrong answer.
type posting uint64

const (
	idBits   = 24
	maxFiles = 1 << idBits
)

func postingOf(q eval.Question, id uint32) posting { return posting(q)>>idBits<<idBits | posting(id) }

func (p posting) id() uint32 { return uint32(p % maxFiles) }

// postingsOf returns a file's distinct postings, sorted.
func postingsOf(questions []eval.Question, id uint32) []posting {
	postings := make([]posting, len(questions))
	for i, q := range questions {
		postings[i] = postingOf(q, id)
	}
	slices.Sort(postings)
	return slices.Compact(postings)
}

func encodePostings(postings []posting) []byte {
	data := make([]byte, 0, 8*len(postings))
	for _, p := range postings {
		data = binary.LittleEndian.AppendUint64(data, uint64(p))
	}
	return data
}

func loadPostings(blobs Blobs, digest fingerprint.Digest) ([]posting, error) {
	if digest == (fingerprint.Digest{}) {
		return nil, nil
	}
	data, err := blobs.Get(digest)
	if err != nil {
		return nil, err
	}
	if len(data)%8 != 0 {
		return nil, wire.ErrMalformed
	}
	postings := make([]posting, len(data)/8)
	for i := range postings {
		postings[i] = posting(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return postings, nil
}

func storePostings(blobs Blobs, postings []posting) (fingerprint.Digest, error) {
	if len(postings) == 0 {
		return fingerprint.Digest{}, nil
	}
	return blobs.Put(encodePostings(postings))
}

// An index maps questions to files. It is sharded by the top bits of the
// question, so an edit reads and rewrites only the shards that it touches.
type index struct {
	blobs  Blobs
	shards []shard // a power of two

	longLists sync.Map // the paths of the files that answer a question, as of the last apply

	mu      sync.Mutex // guards touched, and each shard's added and removed
	touched []*shard   // those that have any
}

type shard struct {
	digest         fingerprint.Digest
	once           sync.Once
	postings       []posting
	err            error
	added, removed []posting
	dirty          bool // postings differ from what digest names
}

func newIndex(blobs Blobs, digests []fingerprint.Digest) *index {
	x := &index{blobs: blobs, shards: make([]shard, max(len(digests), 1))}
	for i, digest := range digests {
		x.shards[i].digest = digest
	}
	return x
}

func (x *index) shardOf(p posting) *shard {
	return &x.shards[uint64(p)>>(64-bits.TrailingZeros(uint(len(x.shards))))]
}

func (x *index) load(s *shard) error {
	s.once.Do(func() { s.postings, s.err = loadPostings(x.blobs, s.digest) })
	return s.err
}

// grow reshards the index where it has far fewer shards than wanted.
func (x *index) grow(wanted int) error {
	if len(x.shards)*4 > wanted {
		return nil
	}
	old := x.shards
	x.shards = make([]shard, 1<<bits.Len(uint(wanted-1)))
	for i := range old {
		if err := x.load(&old[i]); err != nil {
			return err
		}
		x.change(nil, old[i].postings)
	}
	return nil
}

// lookUp returns the postings of a question, as of the last apply.
func (x *index) lookUp(q eval.Question) ([]posting, error) {
	first := postingOf(q, 0)
	s := x.shardOf(first)
	if err := x.load(s); err != nil {
		return nil, err
	}
	start, _ := slices.BinarySearch(s.postings, first)
	end := start
	for end < len(s.postings) && s.postings[end]>>idBits == first>>idBits {
		end++
	}
	return s.postings[start:end], nil
}

// change notes that one sorted list of postings has become another.
func (x *index) change(from, to []posting) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for len(from) > 0 || len(to) > 0 {
		switch {
		case len(to) == 0 || len(from) > 0 && from[0] < to[0]:
			s := x.touch(from[0])
			s.removed, from = append(s.removed, from[0]), from[1:]
		case len(from) == 0 || to[0] < from[0]:
			s := x.touch(to[0])
			s.added, to = append(s.added, to[0]), to[1:]
		default:
			from, to = from[1:], to[1:]
		}
	}
}

func (x *index) touch(p posting) *shard {
	s := x.shardOf(p)
	if len(s.added)+len(s.removed) == 0 {
		x.touched = append(x.touched, s)
	}
	return s
}

// apply makes the noted changes visible. Nothing may use the index meanwhile.
func (x *index) apply(ctx context.Context, workers int) error {
	x.longLists.Clear()
	touched := x.touched
	x.touched = nil
	return inParallel(ctx, workers, len(touched), func(i int) error {
		s := touched[i]
		if err := x.load(s); err != nil {
			return err
		}
		slices.Sort(s.removed)
		s.postings = append(s.added, slices.DeleteFunc(s.postings, func(p posting) bool {
			_, removed := slices.BinarySearch(s.removed, p)
			return removed
		})...)
		slices.Sort(s.postings)
		s.added, s.removed, s.dirty = nil, nil, true
		return nil
	})
}

// flush stores the shards that differ, and lets go of all.
func (x *index) flush() (err error) {
	for i := range x.shards {
		s := &x.shards[i]
		if s.dirty {
			if s.digest, err = storePostings(x.blobs, s.postings); err != nil {
				return err
			}
		}
		*s = shard{digest: s.digest}
	}
	return nil
}

func (x *index) digests() []fingerprint.Digest {
	digests := make([]fingerprint.Digest, len(x.shards))
	for i := range x.shards {
		digests[i] = x.shards[i].digest
	}
	return digests
}
