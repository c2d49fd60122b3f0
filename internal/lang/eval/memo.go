package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Limits on evaluation. They count work rather than time, so they trip at the
// same place in every build.
const (
	maxDepth = 1000
	// A reference may take stepsPerRef steps while its file has steps left, and
	// stepsWhenSpent afterwards.
	stepsPerRef    = 200_000
	stepsWhenSpent = 2_000
	stepsPerFile   = 4_000_000
)

// Enter takes a step and goes a level deeper. Where it returns true, Leave must
// follow; otherwise a limit is reached, and the answer is unknown. Rules call
// it in any recursion of their own.
func (e *Evaluator) Enter() bool {
	if e.steps--; e.steps < 0 || e.depth >= maxDepth {
		e.limited, e.reliesOn = true, 0
		return false
	}
	e.depth++
	return true
}

// Leave undoes a successful Enter.
func (e *Evaluator) Leave() { e.depth-- }

// Budgeted runs work, which is about one site, with a fresh allowance of steps.
func (e *Evaluator) Budgeted(line int, work func()) {
	allowance := stepsPerRef
	if e.spent > stepsPerFile {
		allowance = stepsWhenSpent
	}
	e.steps, e.limited, e.siteLine = allowance, false, line
	depth := e.depth
	defer func() {
		e.spent += allowance - max(e.steps, 0)
		if fault := recover(); fault != nil { // a bug in some rule costs this site, not the graph
			e.Report(line, fmt.Sprintf("not resolved, because of a bug in Compass: %v", fault))
		} else if e.limited {
			e.Report(line, fmt.Sprintf("inference reached its limit of %d levels or %d steps; some links may be missing", maxDepth, stepsPerRef))
		}
		e.forget(0)
		e.depth, e.reliesOn, e.limited = depth, settled, false
	}()
	work()
}

// Report adds a diagnostic about the evaluator's file, unless one has the same message.
func (e *Evaluator) Report(line int, message string) {
	if !slices.ContainsFunc(e.diagnostics, func(d facts.Diagnostic) bool { return d.Message == message }) {
		e.diagnostics = append(e.diagnostics, facts.Diagnostic{Line: line, Message: message})
	}
}

// Exceeds reports whether count is past a limit on some things, and if so says that at the current site.
func (e *Evaluator) Exceeds(count, limit int, things string) bool {
	if count > limit {
		e.Report(e.siteLine, fmt.Sprintf("more than %d %s; some links may be missing", limit, things))
	}
	return count > limit
}

// A memo remembers results, and cuts cycles. A computation that meets itself
// gets the memo's cut value. What was computed from that is provisional: it is
// remembered until the cycle's entry is done, and then computed afresh on demand.
type memo[T any] struct {
	// own holds the entries of the keys from base on, which are those of the
	// evaluator's own file; others holds the rest.
	own          []memoEntry[T]
	base         uint64
	others       map[uint64]memoEntry[T]
	cut, limited T
}

type memoEntry[T any] struct {
	value T
	// reliesOn is the depth of the outermost unfinished computation that the value
	// has seen, or settled.
	reliesOn int32
	present  bool
}

const settled = math.MaxInt32

type forgetter interface{ drop(key uint64) }

type provisional struct {
	memo forgetter
	key  uint64
}

func newMemo[T any](own *Unit, size int, cut, limited T) *memo[T] {
	return &memo[T]{make([]memoEntry[T], size), memoKey(own, 0, 0), map[uint64]memoEntry[T]{}, cut, limited}
}

func (m *memo[T]) load(key uint64) memoEntry[T] {
	if key-m.base < uint64(len(m.own)) {
		return m.own[key-m.base]
	}
	return m.others[key]
}

func (m *memo[T]) store(key uint64, entry memoEntry[T]) {
	if key-m.base < uint64(len(m.own)) {
		m.own[key-m.base] = entry
	} else {
		m.others[key] = entry
	}
}

func (m *memo[T]) drop(key uint64) { m.store(key, memoEntry[T]{}) }

// memoKey packs a unit, a mode and an expression or declaration.
func memoKey(u *Unit, mode uint8, id int32) uint64 {
	return u.serial<<36 | uint64(mode)<<28 | uint64(id)
}

func (m *memo[T]) get(e *Evaluator, key uint64, compute func() T) T {
	if entry := m.load(key); entry.present {
		e.reliesOn = min(e.reliesOn, entry.reliesOn)
		return entry.value
	}
	if !e.Enter() {
		return m.limited
	}
	depth, outer, mark := e.depth, e.reliesOn, len(e.provisional)
	m.store(key, memoEntry[T]{m.cut, depth, true})
	e.reliesOn = settled
	value := compute()
	if e.reliesOn >= depth {
		e.forget(mark)
		e.reliesOn = settled
	} else {
		e.provisional = append(e.provisional, provisional{m, key})
	}
	m.store(key, memoEntry[T]{value, e.reliesOn, true})
	e.reliesOn = min(outer, e.reliesOn)
	e.Leave()
	return value
}

func (e *Evaluator) forget(mark int) {
	for _, p := range e.provisional[mark:] {
		p.memo.drop(p.key)
	}
	e.provisional = e.provisional[:mark]
}
