package plugin

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"slices"

	"github.com/compass-graph/compass/internal/base/wire"
)

// A Memo remembers named values from one extraction of a module to the next. It
// holds one value a name, and forgets the names that an extraction did not ask for.
type Memo struct {
	before, now map[string]memoised
	changed     bool
}

type memoised struct{ key, value string }

// NewMemo starts from what [Memo.Encode] returned, or from "".
func NewMemo(encoded string) *Memo {
	d := Decoder{encoded}
	count := d.Int()
	m := &Memo{before: make(map[string]memoised, count), now: make(map[string]memoised, count)}
	for range count {
		name := d.Text()
		m.before[name] = memoised{d.Text(), d.Text()}
	}
	return m
}

// Do returns the value of a name, which it computes unless key is that of the last one.
func (m *Memo) Do(name, key string, compute func() ([]byte, error)) (string, error) {
	known, ok := m.before[name]
	if !ok || known.key != key {
		value, err := compute()
		if err != nil {
			return "", err
		}
		known, m.changed = memoised{key, string(value)}, true
		m.before[name] = known
	}
	m.now[name] = known
	return known.value, nil
}

// Remember is [Memo.Do] for a small value that JSON can hold.
func Remember[T any](m *Memo, name, key string, compute func() (T, error)) (value T, err error) {
	encoded, err := m.Do(name, key, func() ([]byte, error) {
		value, err := compute()
		if err != nil {
			return nil, err
		}
		return json.Marshal(value)
	})
	if err == nil {
		err = json.Unmarshal([]byte(encoded), &value)
	}
	return value, err
}

// Encode returns nil where nothing new was computed.
func (m *Memo) Encode() []byte {
	if !m.changed {
		return nil
	}
	size := 0
	for name, known := range m.now {
		size += len(name) + len(known.key) + len(known.value) + 3*binary.MaxVarintLen32
	}
	w := wire.Writer{Data: make([]byte, 0, size)}
	w.Int(len(m.now))
	for _, name := range slices.Sorted(maps.Keys(m.now)) {
		w.Text(name)
		w.Text(m.now[name].key)
		w.Text(m.now[name].value)
	}
	m.changed = false
	return w.Data
}

// A Decoder reads what a wire.Writer of this very program wrote. Unlike a wire.Reader
// it copies no text, which is most of the cost of loading a module.
type Decoder struct{ Rest string }

// Int reads a count.
func (d *Decoder) Int() (value int) {
	for shift := 0; d.Rest != ""; shift += 7 {
		b := d.Rest[0]
		d.Rest, value = d.Rest[1:], value|int(b&0x7f)<<shift
		if b < 0x80 {
			break
		}
	}
	return value
}

// Text reads a string.
func (d *Decoder) Text() (text string) {
	size := d.Int()
	size = min(max(size, 0), len(d.Rest))
	text, d.Rest = d.Rest[:size], d.Rest[size:]
	return text
}
