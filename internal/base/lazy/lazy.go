// Package lazy computes a value when it is first needed, and only once. It holds the
// memo that lookups use, and patterns that would otherwise slow the start of every command.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first used.
// It is not inlined, as each pattern would then get its own copy of four functions.
//
//go:noinline
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A Map remembers the results of one lookup. Its zero value is ready, and it is for
// one goroutine. A computation may ask the same Map for other keys.
type Map[K comparable, V any] map[K]V

// Get returns the value of a key, and computes it the first time.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	return m.GetIf(key, func() (V, bool) { return compute(), true })
}

// GetIf is Get, but keeps only the values that compute says to keep.
func (m *Map[K, V]) GetIf(key K, compute func() (value V, keep bool)) V {
	if value, known := (*m)[key]; known {
		return value
	}
	if *m == nil {
		*m = Map[K, V]{}
	}
	value, keep := compute()
	if keep {
		(*m)[key] = value
	}
	return value
}
