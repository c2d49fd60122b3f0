package ignore

import (
	"regexp/syntax"
	"strings"
)

// A glob is a pattern cut at its slashes.
type glob struct {
	segments []segment
	// prefix and suffix are literal text that every match has. They turn most
	// paths away at the cost of a comparison.
	prefix, suffix string
}

// A segment matches one name or, if deep, any number of them.
type segment struct {
	deep  bool
	steps []step
}

// A step matches any run of bytes, one byte of a set, or one given byte.
type step struct {
	star    bool
	set     *byteSet
	literal byte
}

type byteSet [256]bool

const specials = `*?[]\/`

func compileGlob(text string) (glob, bool) {
	g := glob{prefix: text, suffix: text[strings.LastIndexAny(text, specials)+1:]}
	if end := strings.IndexAny(text, specials); end >= 0 {
		g.prefix = text[:end]
	}
	var steps []step
	stars := 0
	endSegment := func() {
		g.segments = append(g.segments, segment{deep: len(steps) == 1 && stars > 1, steps: steps})
		steps, stars = nil, 0
	}
	for text != "" {
		c := text[0]
		text = text[1:]
		switch c {
		case '*':
			if stars++; len(steps) == 0 || !steps[len(steps)-1].star {
				steps = append(steps, step{star: true})
			}
		case '?':
			steps = append(steps, step{set: new(byteSet).invert()})
		case '[':
			var set *byteSet
			if set, text = compileSet(text); set == nil {
				return glob{}, false
			}
			steps = append(steps, step{set: set})
		case '\\':
			if text == "" {
				return glob{}, false
			}
			c, text = text[0], text[1:]
			fallthrough
		default:
			if c == '/' {
				endSegment()
			} else {
				steps = append(steps, step{literal: c})
			}
		}
	}
	endSegment()
	return g, true
}

// compileSet reads a bracket expression from after its "[". It returns nil if
// the expression is malformed.
func compileSet(text string) (set *byteSet, rest string) {
	set = new(byteSet)
	negated := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	if negated {
		text = text[1:]
	}
	low := -1 // the previous member, if a range can start at it
	for first := true; text != ""; first = false {
		if text[0] == ']' && !first {
			if negated {
				set.invert()
			}
			return set, text[1:]
		}
		if strings.HasPrefix(text, "[:") {
			if end := strings.IndexByte(text, ']'); end > 2 && text[end-1] == ':' {
				if !set.addClass(text[2 : end-1]) {
					return nil, ""
				}
				text, low = text[end+1:], -1
				continue
			}
		}
		isRange := low >= 0 && len(text) > 1 && text[0] == '-' && text[1] != ']'
		if isRange {
			text = text[1:]
		}
		if text = strings.TrimPrefix(text, `\`); text == "" {
			break
		}
		member := int(text[0])
		text = text[1:]
		if isRange {
			set.addRange(low, member)
			low = -1
		} else {
			set[member], low = true, member
		}
	}
	return nil, ""
}

func (s *byteSet) invert() *byteSet {
	for c := range s {
		s[c] = !s[c]
	}
	return s
}

func (s *byteSet) addRange(low, high int) {
	for c := low; c <= high; c++ {
		s[c] = true
	}
}

// addClass adds a POSIX class, taking its members from package regexp.
func (s *byteSet) addClass(name string) bool {
	switch name {
	case "alnum", "alpha", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space", "upper", "xdigit":
	default:
		return false
	}
	class, err := syntax.Parse("[[:"+name+":]]", syntax.POSIX)
	if err != nil {
		return false
	}
	for i := 0; i < len(class.Rune); i += 2 {
		s.addRange(int(class.Rune[i]), int(class.Rune[i+1]))
	}
	return true
}

// match backs up only to the latest deep segment: whatever an earlier one could
// have swallowed, the latest can too. matchName treats stars in the same way.
// A final deep segment is passed only with a name left, so "a/**" is no match for "a".
func (g *glob) match(path string) bool {
	if !strings.HasSuffix(path, g.suffix) || !strings.HasPrefix(path, g.prefix) {
		return false
	}
	next, retry, retryPath := 0, -1, ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case next < len(g.segments) && g.segments[next].deep:
			next++
			retry, retryPath = next, path
		case next < len(g.segments) && matchName(g.segments[next].steps, name):
			next, path = next+1, rest
		case retry >= 0:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			next, path = retry, retryPath
		default:
			return false
		}
	}
	return next == len(g.segments)
}

func matchName(steps []step, name string) bool {
	next, retry, retryName := 0, -1, ""
	for name != "" {
		switch {
		case next < len(steps) && steps[next].star:
			next++
			retry, retryName = next, name
		case next < len(steps) && steps[next].accepts(name[0]):
			next, name = next+1, name[1:]
		case retry >= 0:
			retryName = retryName[1:]
			next, name = retry, retryName
		default:
			return false
		}
	}
	return next == len(steps) || next == len(steps)-1 && steps[next].star
}

func (s step) accepts(c byte) bool {
	if s.set != nil {
		return s.set[c]
	}
	return s.literal == c
}
