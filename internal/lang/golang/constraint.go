package golang

import (
	"go/build/constraint"
	"path"
	"slices"
	"strings"
	"sync"
)

// The names that the go command reads in a file's suffix. Any system may go with any processor.
const (
	systems    = " aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos "
	unix       = " aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris "
	processors = " 386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 mips64le mips64p32 mips64p32le " +
		"ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm "
	systemCount = 18
)

// ignoreTag marks, by convention, a file that is only ever built by name.
const ignoreTag = "ignore"

// maxFreeTags bounds the search through the tags that name no platform. Past
// it, files count as buildable together, which at worst leaves a link ambiguous.
const maxFreeTags = 12

// rank returns a word's position in a list, or -1.
func rank(list, word string) int {
	at := strings.Index(list, " "+word+" ")
	if at < 0 {
		return -1
	}
	return strings.Count(list[:at], " ")
}

// buildCondition joins what a file's name and its //go:build line demand. It is
// empty for a file that is always built.
func buildCondition(file, line string) string {
	base := path.Base(file)
	stem, _, _ := strings.Cut(base, ".")
	stem = strings.TrimSuffix(stem, "_test")
	for _, list := range [...]string{processors, systems} {
		if at := strings.LastIndexByte(stem, '_'); at >= 0 && rank(list, stem[at+1:]) >= 0 {
			stem, line = stem[:at], both(line, stem[at+1:])
		}
	}
	if base[0] == '_' || base[0] == '.' && base != "." {
		line = both(line, ignoreTag)
	}
	return line
}

func both(a, b string) string {
	switch {
	case a == "" || a == b:
		return b
	case b == "":
		return a
	}
	return "(" + a + ")&&(" + b + ")"
}

// A buildQuery asks whether a candidate's file can be in one build with the
// file being resolved and the file that leads to the candidate.
type buildQuery struct{ origin, via, candidate string }

// buildAnswers memoises a pure function, whose distinct arguments are few.
var buildAnswers sync.Map

func (q buildQuery) possible() bool {
	if q.candidate == "" || q.candidate == q.origin || q.candidate == q.via {
		return true
	}
	if answer, ok := buildAnswers.Load(q); ok {
		return answer.(bool)
	}
	asking := both(q.origin, q.via)
	answer := satisfiable(both(asking, q.candidate), !satisfiable(asking, false))
	buildAnswers.Store(q, answer)
	return answer
}

// satisfiable reports whether some platform and some choice of other tags meet a condition.
func satisfiable(condition string, ignore bool) bool {
	expr, err := constraint.Parse("//go:build " + condition)
	if err != nil {
		return true // empty, or too large to parse
	}
	s := tagSearch{ignore: ignore}
	s.platforms(expr) // finds the free tags
	if len(s.free) > maxFreeTags {
		return true
	}
	for ; s.chosen < 1<<len(s.free); s.chosen++ {
		if s.platforms(expr) != (platformSet{}) {
			return true
		}
	}
	return false
}

// A platformSet has, for each system, a bit for each processor.
type platformSet [systemCount]uint32

type tagSearch struct {
	ignore bool
	free   []string
	chosen int // a bit for each free tag
}

func (s *tagSearch) platforms(expr constraint.Expr) (set platformSet) {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return s.tag(expr.Tag)
	case *constraint.NotExpr:
		for i, bits := range s.platforms(expr.X) {
			set[i] = ^bits
		}
	case *constraint.AndExpr:
		set = s.platforms(expr.X)
		for i, bits := range s.platforms(expr.Y) {
			set[i] &= bits
		}
	case *constraint.OrExpr:
		set = s.platforms(expr.X)
		for i, bits := range s.platforms(expr.Y) {
			set[i] |= bits
		}
	}
	return set
}

func (s *tagSearch) tag(tag string) (set platformSet) {
	const everyProcessor = ^uint32(0)
	names, bits := systems, everyProcessor
	switch {
	case tag == "unix":
		names = unix
	case tag == "linux":
		names = "linux android"
	case tag == "darwin":
		names = "darwin ios"
	case tag == "solaris":
		names = "solaris illumos"
	case rank(systems, tag) >= 0:
		names = tag
	case rank(processors, tag) >= 0:
		bits = 1 << rank(processors, tag)
	case tag == ignoreTag:
		if !s.ignore {
			return set
		}
	default:
		if !slices.Contains(s.free, tag) {
			s.free = append(s.free, tag)
		}
		if s.chosen>>slices.Index(s.free, tag)&1 == 0 {
			return set
		}
	}
	if names == systems {
		for i := range set {
			set[i] = bits
		}
		return set
	}
	for name := range strings.FieldsSeq(names) {
		set[rank(systems, name)] = bits
	}
	return set
}
