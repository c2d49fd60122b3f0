package analysis

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"slices"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A state names the blobs that one run leaves for the next.
type state struct {
	key            fingerprint.Key
	result, shared fingerprint.Digest
	shards         [shardCount]fingerprint.Digest // zero for an empty one
	memos          []memo
	known          map[fingerprint.Key]fingerprint.Digest // the memos of a decoded state
}

type memo struct {
	key   fingerprint.Key
	value fingerprint.Digest
}

func (s *state) encode() []byte {
	var w wire.Writer
	w.Hash(s.key)
	w.Hash(s.result)
	w.Hash(s.shared)
	for _, digest := range s.shards {
		w.Hash(digest)
	}
	w.Int(len(s.memos))
	for _, m := range s.memos {
		w.Hash(m.key)
		w.Hash(m.value)
	}
	return w.Data
}

func decodeState(data []byte) (*state, error) {
	if len(data) == 0 {
		return &state{known: map[fingerprint.Key]fingerprint.Digest{}}, nil
	}
	r := wire.NewReader(data)
	s := &state{key: r.Hash(), result: r.Hash(), shared: r.Hash()}
	for i := range s.shards {
		s.shards[i] = r.Hash()
	}
	s.memos = make([]memo, r.Count())
	s.known = make(map[fingerprint.Key]fingerprint.Digest, len(s.memos))
	for i := range s.memos {
		s.memos[i] = memo{r.Hash(), r.Hash()}
		s.known[s.memos[i].key] = s.memos[i].value
	}
	return s, r.Err()
}

// Reachable lists the blobs that a state of Update or of MergeShared refers to. The
// files' topologies are among them, since the files may have changed many times since.
func Reachable(encoded []byte, get func(fingerprint.Digest) ([]byte, error)) ([]fingerprint.Digest, error) {
	s, err := decodeState(encoded)
	if err != nil {
		return nil, err
	}
	digests := append([]fingerprint.Digest{s.result, s.shared}, s.shards[:]...)
	for _, m := range s.memos {
		digests = append(digests, m.value)
	}
	err = s.eachEntry(get, func(e entry) { digests = append(digests, e.topology) })
	return slices.DeleteFunc(digests, func(d fingerprint.Digest) bool { return d == fingerprint.Digest{} }), err
}

// memo returns the previous run's value for the key, or computes and stores it.
func (r *run) memo(key fingerprint.Key, compute func() ([]byte, error)) ([]byte, error) {
	digest, computed, err := r.memoDigest(key, compute)
	if err != nil || computed != nil {
		return computed, err
	}
	return r.Blobs.Get(digest)
}

// memoDigest is memo for a caller that may not need the value. It returns that only if it was computed.
func (r *run) memoDigest(key fingerprint.Key, compute func() ([]byte, error)) (digest fingerprint.Digest, computed []byte, err error) {
	digest, known := r.previous.known[key]
	if !known {
		if err = r.ctx.Err(); err == nil {
			computed, err = compute()
		}
		if err == nil {
			digest, err = r.Blobs.Put(computed)
		}
	}
	r.next.memos = append(r.next.memos, memo{key, digest})
	return digest, computed, err
}

// marshal suits values that are stored once a run, where reflection costs little.
// Unlike JSON, gob keeps a name that is not UTF-8 as it is.
func marshal(value any) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}

func unmarshal(data []byte, value any) error {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(value); err != nil {
		return fmt.Errorf("%w: %w", wire.ErrMalformed, err)
	}
	return nil
}
