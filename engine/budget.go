package engine

import (
	"sync"

	"github.com/compass-graph/compass/internal/base/memory"
)

// A budget shares out a run's memory. It decides how much is done at once and how much
// is kept at hand, and never what comes out.
type budget struct {
	// parsing is for the parses that run at once, and facts for what resolving has loaded.
	parsing, facts int64
}

// usualMemory is what a run plans with where the machine has more.
const usualMemory = 2 << 30

// The limit is read when it is first needed, since most runs change too little to ask.
var memoryLimit struct {
	once  sync.Once
	bytes int64
}

func (h host) budget() budget {
	total := h.memory
	if total == 0 {
		memoryLimit.once.Do(func() { memoryLimit.bytes = memory.Limit() })
		total = min(memoryLimit.bytes, usualMemory)
	}
	// Facts lie on the collected heap, where they take twice their size.
	return budget{parsing: max(total/4, 1), facts: max(total/20, 1)}
}
