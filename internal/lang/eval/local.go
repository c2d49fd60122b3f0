package eval

import "github.com/compass-graph/compass/internal/base/lazy"

// Local returns the evaluator's one value of type T, in which rules keep state while a
// file is resolved. The first call has start fill it in, unless start is nil.
func Local[T any](e *Evaluator, start func(*T)) *T {
	for _, local := range e.locals {
		if value, ok := local.(*T); ok {
			return value
		}
	}
	value := new(T)
	e.locals = append(e.locals, value)
	if start != nil {
		start(value)
	}
	return value
}

// Remember computes the result of a lookup once for each file that is resolved. Lookups
// are told apart by the types of their keys and results, so no two may share both.
func Remember[K comparable, V any](e *Evaluator, key K, compute func() V) V {
	return RememberIf(e, key, func() (V, bool) { return compute(), true })
}

// RememberIf keeps only the results that compute says to keep. Neither function keeps
// one that a limit cut short, since the next site has steps of its own.
func RememberIf[K comparable, V any](e *Evaluator, key K, compute func() (value V, keep bool)) V {
	return Local[lazy.Map[K, V]](e, nil).GetIf(key, func() (V, bool) {
		wasLimited := e.limited
		e.limited = false
		value, keep := compute()
		keep = keep && !e.limited
		e.limited = e.limited || wasLimited
		return value, keep
	})
}
