// Package ignore matches paths against patterns in the syntax of a .gitignore.
//
// The matchers in Go's git libraries differ from git on `**`, escapes, character
// classes and trailing spaces, and a file wrongly left out is silent. This one
// follows git, and a property test in package detect compares the two. It works
// on bytes, as git does, and never takes more than pattern × path steps.
package ignore

import "strings"

// A Pattern is one line of an ignore file.
type Pattern struct {
	// Source, Line and Text say where the pattern was written, and how.
	Source string
	Line   int
	Text   string
	// Negated is set by a leading "!".
	Negated bool

	folderOnly bool
	anchored   bool // matches a whole path, and not just a name
	caseless   bool
	glob       glob
}

// A List holds the patterns of one file, in order.
type List []Pattern

// Parse reads an ignore file's text, which has LF line ends. As in git, a
// malformed pattern matches nothing.
func Parse(source, text string) List {
	var list List
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		if strings.HasPrefix(line, "#") {
			continue
		}
		if pattern, ok := Compile(line); ok {
			pattern.Source, pattern.Line = source, number
			list = append(list, pattern)
		}
	}
	return list
}

// Compile reads one pattern. It fails on one that is empty or malformed.
func Compile(text string) (pattern Pattern, ok bool) {
	text = trimSpaces(text)
	pattern.Text = text
	text, pattern.Negated = strings.CutPrefix(text, "!")
	text, pattern.folderOnly = strings.CutSuffix(text, "/")
	pattern.anchored = strings.Contains(text, "/")
	if text = strings.TrimPrefix(text, "/"); text == "" {
		return Pattern{}, false
	}
	pattern.glob, ok = compileGlob(text)
	return pattern, ok
}

// Caseless returns the list for a file system that ignores case.
func (l List) Caseless() List {
	var caseless List
	for _, written := range l {
		if pattern, ok := Compile(strings.ToLower(written.Text)); ok {
			pattern.Source, pattern.Line, pattern.Text, pattern.caseless = written.Source, written.Line, written.Text, true
			caseless = append(caseless, pattern)
		}
	}
	return caseless
}

// MatchGlob reports whether a glob matches the whole of a text, in which slashes divide names.
func MatchGlob(pattern, text string) bool {
	g, ok := compileGlob(pattern)
	return ok && g.match(text)
}

// trimSpaces drops the trailing spaces that no backslash protects.
func trimSpaces(text string) string {
	end := 0
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' {
			i++
			end = min(i+1, len(text))
		} else if text[i] != ' ' {
			end = i + 1
		}
	}
	return text[:end]
}

// Match returns the last pattern that matches a slash path from the list's
// folder, or nil. It says nothing of the folders above path.
func (l List) Match(path string, isFolder bool) *Pattern {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for i := len(l) - 1; i >= 0; i-- {
		pattern := &l[i]
		if pattern.folderOnly && !isFolder {
			continue
		}
		subject := name
		if pattern.anchored {
			subject = path
		}
		if pattern.caseless {
			subject = strings.ToLower(subject)
		}
		if pattern.glob.match(subject) {
			return pattern
		}
	}
	return nil
}
