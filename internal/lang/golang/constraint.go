package golang

import (
	"go/build/constraint"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/facts"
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
	if base[0] == '_' || base[0] == '.' {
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

// A condition is a file's build constraint, with what can be worked out from it alone.
type condition struct {
	text      string
	platforms platformSet // on which some choice of the other tags meets it
	otherTags uint64      // a bit for each of those tags, by its hash
	ignored   bool
}

// These memoise pure functions, whose distinct arguments are few.
var conditions, jointAnswers sync.Map

// conditionOf returns nil for a file that is always built, and one pointer for each other text.
func conditionOf(text string) *condition {
	if text == "" {
		return nil
	}
	known, ok := conditions.Load(text)
	if !ok {
		search := tagSearch{}
		c := &condition{text: text, platforms: search.solve(text)}
		c.ignored = search.metIgnore && c.platforms == platformSet{}
		for _, tag := range search.free {
			c.otherTags |= 1 << (facts.Hash(tag) % 64)
		}
		known, _ = conditions.LoadOrStore(text, c)
	}
	return known.(*condition)
}

// buildable reports whether a candidate's file can be in one build with the file
// being resolved and with the file that leads to the candidate.
func buildable(origin, via, candidate *condition) bool {
	if candidate == nil || candidate == origin || candidate == via {
		return true
	}
	if via == origin {
		via = nil
	}
	platforms, tags, ignore, independent := candidate.platforms, candidate.otherTags, false, true
	for _, c := range [...]*condition{origin, via} {
		if c != nil {
			platforms, independent = platforms.and(c.platforms), independent && tags&c.otherTags == 0
			tags, ignore = tags|c.otherTags, ignore || c.ignored
		}
	}
	if empty := platforms == (platformSet{}); !ignore && (independent || empty) {
		return !empty
	}
	key := [...]*condition{origin, via, candidate}
	answer, ok := jointAnswers.Load(key)
	if !ok {
		text := ""
		for _, c := range key {
			if c != nil {
				text = both(text, c.text)
			}
		}
		search := tagSearch{ignore: ignore}
		answer = search.solve(text) != platformSet{}
		jointAnswers.Store(key, answer)
	}
	return answer.(bool)
}

// A platformSet has, for each system, a bit for each processor.
type platformSet [systemCount]uint32

func (s platformSet) and(other platformSet) platformSet {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s platformSet) or(other platformSet) platformSet { return s.not().and(other.not()).not() }

func (s platformSet) not() platformSet {
	for i := range s {
		s[i] = ^s[i]
	}
	return s
}

// A tagSearch tries each choice of the tags that name no platform.
type tagSearch struct {
	ignore    bool // whether ignoreTag is set
	metIgnore bool
	free      []string
	chosen    int // a bit for each free tag
}

// solve returns the platforms on which some choice meets a condition.
func (s *tagSearch) solve(text string) (set platformSet) {
	expr, err := constraint.Parse("//go:build " + text)
	if err != nil { // too large to parse
		return set.not()
	}
	if s.platforms(expr); len(s.free) > maxFreeTags {
		return set.not()
	}
	for ; s.chosen < 1<<len(s.free); s.chosen++ {
		set = set.or(s.platforms(expr))
	}
	return set
}

func (s *tagSearch) platforms(expr constraint.Expr) (set platformSet) {
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		return s.tag(expr.Tag)
	case *constraint.NotExpr:
		return s.platforms(expr.X).not()
	case *constraint.AndExpr:
		return s.platforms(expr.X).and(s.platforms(expr.Y))
	case *constraint.OrExpr:
		return s.platforms(expr.X).or(s.platforms(expr.Y))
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
		if s.metIgnore = true; !s.ignore {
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
