package casetest

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// AllocatesInStep fails where building a file allocates much more than in step with its size,
// which shows a quadratic lookup without a clock. The pattern is one for [Repeat].
// No other test may run beside it.
func AllocatesInStep(t *testing.T, file, pattern string) {
	t.Helper()
	allocatesInStep(t, pattern, 500, func(p *Project, text string) { p.Write(file, text) })
}

// TreeAllocatesInStep does the same for many files. The pattern gives a txtar archive.
func TreeAllocatesInStep(t *testing.T, pattern string) {
	t.Helper()
	allocatesInStep(t, pattern, 250, (*Project).WriteArchive)
}

func allocatesInStep(t *testing.T, pattern string, count int, write func(*Project, string)) {
	t.Helper()
	allocated := func(count int) int64 {
		p := NewProject(t)
		write(p, Repeat(pattern, count))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p.Update()
		runtime.ReadMemStats(&after)
		return int64(after.TotalAlloc - before.TotalAlloc)
	}
	// A build has a cost of its own, which varies with what its pools hold.
	const noise = 32 << 20
	if small, large := allocated(count), allocated(4*count); large > 5*small+noise {
		t.Errorf("%q: four times the input takes %d MiB, against %d MiB", pattern, large>>20, small>>20)
	}
}

// Repeat repeats what stands between « and » in a pattern, with {i} counting from 0.
func Repeat(pattern string, count int) string {
	var text strings.Builder
	for pattern != "" {
		var plain, repeated string
		plain, pattern, _ = strings.Cut(pattern, "«")
		repeated, pattern, _ = strings.Cut(pattern, "»")
		text.WriteString(plain)
		for i := range count {
			text.WriteString(strings.ReplaceAll(repeated, "{i}", strconv.Itoa(i)))
		}
	}
	return text.String()
}
