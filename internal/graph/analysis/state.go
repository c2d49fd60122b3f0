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
		return &state{}, nil
	}
	r := wire.NewReader(data)
	s := &state{key: r.Hash(), result: r.Hash(), shared: r.Hash()}
	for i := range s.shards {
		s.shards[i] = r.Hash()
	}
	s.memos = make([]memo, r.Count())
	for i := range s.memos {
		s.memos[i] = memo{r.Hash(), r.Hash()}
	}
	return s, r.Err()
}

// Reachable lists the blobs that a state refers to, other than those of its files.
func Reachable(encoded []byte) ([]fingerprint.Digest, error) {
	s, err := decodeState(encoded)
	if err != nil {
		return nil, err
	}
	digests := append([]fingerprint.Digest{s.result, s.shared}, s.shards[:]...)
	for _, m := range s.memos {
		digests = append(digests, m.value)
	}
	return slices.DeleteFunc(digests, func(d fingerprint.Digest) bool { return d == fingerprint.Digest{} }), nil
}

// memo returns the previous run's value for the key, or computes and stores it.
func (r *run) memo(key fingerprint.Key, compute func() ([]byte, error)) ([]byte, error) {
	for _, m := range r.previous.memos {
		if m.key == key {
			r.next.memos = append(r.next.memos, m)
			return r.Blobs.Get(m.value)
		}
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	data, err := compute()
	if err != nil {
		return nil, err
	}
	digest, err := r.Blobs.Put(data)
	r.next.memos = append(r.next.memos, memo{key, digest})
	return data, err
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
