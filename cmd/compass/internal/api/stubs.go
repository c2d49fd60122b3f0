package api

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/human"
)

// A Syntax words a language's declarations, for both of its tiers.
type Syntax struct {
	Name    string // the language, as the graph calls it
	Comment string // starts a line comment
	Indent  string
	// Signature words a declaration without its body. owner is nil at the top level.
	Signature func(d, owner *Decl) string
	// Module writes a module's stubs. Each Decl has its Signature by then.
	Module func(w *Stubs, index *Index, module *Module)
}

// Language returns the language's name.
func (s Syntax) Language() string { return s.Name }

// NewIndex starts the index of a package, whose version may be unknown.
func (s Syntax) NewIndex(name, version string) *Index {
	return &Index{
		Schema: Schema, Language: s.Name, Package: name, Version: version,
		Modules: []*Module{}, Dependencies: []Dependency{}, Unresolved: []Unresolved{},
		signature: s.Signature, used: map[string]*Dependency{},
	}
}

// JSON encodes an index.
func (Syntax) JSON(index *Index) []byte { return index.encode() }

// Stubs writes an index as the language's own declarations, between comments that say what made
// it and what it uses.
func (s Syntax) Stubs(index *Index) string {
	w := &Stubs{indent: s.Indent}
	comment := s.Comment + " "
	w.Comment(comment, strings.TrimSpace(index.Package+" "+index.Version)+": public API, from the "+string(index.Tier)+" tier")
	for _, module := range index.Modules {
		w.Blank()
		s.Module(w, index, module)
	}
	if w.Blank(); len(index.Dependencies) > 0 {
		w.Comment(comment, "Outside types:")
	}
	for _, d := range index.Dependencies {
		w.Comment(comment+"  ", strings.TrimSpace(d.Package+" "+d.Version)+": "+strings.Join(d.Types, ", "))
	}
	if w.Blank(); len(index.Unresolved) > 0 {
		w.Comment(comment, "Unresolved types:")
	}
	for _, u := range index.Unresolved {
		w.Comment(comment+"  ", u.Type+" in "+u.In)
	}
	return w.text.String()
}

// Stubs is indented text in the making.
type Stubs struct {
	text          strings.Builder
	indent        string
	depth         int
	blank, opened bool
}

// Line writes text at the current depth. A control character, which could drive a terminal, is replaced.
func (w *Stubs) Line(text string) {
	if w.blank && !w.opened {
		w.text.WriteByte('\n')
	}
	w.blank, w.opened = false, false
	for line := range strings.SplitSeq(text, "\n") {
		if line = strings.TrimRight(line, " \t"); line != "" {
			w.text.WriteString(strings.Repeat(w.indent, w.depth))
			w.text.WriteString(human.Terminal(line))
		}
		w.text.WriteByte('\n')
	}
}

// Blank puts one empty line before the next, unless that opens or closes a block.
func (w *Stubs) Blank() { w.blank = true }

// Block writes the header, the body one level deeper, and the closer unless it is empty.
func (w *Stubs) Block(header, closer string, body func()) {
	w.Line(header)
	w.depth, w.opened = w.depth+1, true
	body()
	w.depth, w.opened, w.blank = w.depth-1, false, false
	if closer != "" {
		w.Line(closer)
	}
}

// Comment writes each line of text after a prefix, such as "// ". Empty text writes nothing.
func (w *Stubs) Comment(prefix, text string) {
	if text != "" {
		w.Line(prefix + strings.ReplaceAll(text, "\n", "\n"+prefix))
	}
}

// DocComment writes text as a /** */ comment. Empty text writes nothing.
func (w *Stubs) DocComment(text string) {
	if text = strings.ReplaceAll(text, "*/", `*\/`); strings.Contains(text, "\n") {
		w.Line("/**")
		w.Comment(" * ", text)
		w.Line(" */")
	} else if text != "" {
		w.Line("/** " + text + " */")
	}
}

// DocText returns the text of a /** */ comment, without its markers and margin.
func DocText(comment string) string {
	lines := strings.Split(strings.TrimSuffix(strings.TrimPrefix(comment, "/**"), "*/"), "\n")
	for i, line := range lines {
		if line = strings.TrimSpace(line); i > 0 {
			line = strings.TrimPrefix(strings.TrimPrefix(line, "*"), " ")
		}
		lines[i] = line
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Join words each item, with ", " between them.
func Join[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, ", ")
}

// Around returns text between two others, or nothing if it is empty.
func Around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}
