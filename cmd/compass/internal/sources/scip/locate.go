package scip

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/scip-code/scip/bindings/go/scip"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// A symbol is one that may be a node: a type, a term or a method, and no local or parameter.
type symbol struct {
	id, name string
	suffix   scip.Descriptor_Suffix
	// owner is the ID of the symbol around it, and label its name with that one's.
	owner, label string
}

// A document is what is kept of one, until every definition is known.
type document struct {
	fragment                graphdoc.LayerFragment
	parsed                  bool
	nodes                   []graphdoc.Node // the first is the file's
	lines                   int
	definitions, references []occurrence
	implements              [][2]string // pairs of symbols
}

type occurrence struct {
	*symbol
	text        string
	line        int
	first, last int // the lines of a whole definition, where the index has them
	called      bool
	imported    bool
}

// symbolOf returns nil for what can't be a node.
func (im *importer) symbolOf(id string) *symbol {
	s, known := im.symbols[id]
	if known || scip.IsLocalSymbol(id) {
		return s
	}
	if parsed, err := scip.ParseSymbol(id); err == nil && len(parsed.Descriptors) > 0 {
		s = newSymbol(id, parsed)
	}
	im.symbols[id] = s
	return s
}

func newSymbol(id string, parsed *scip.Symbol) *symbol {
	var names []string
	for _, d := range parsed.Descriptors {
		switch d.Suffix {
		case scip.Descriptor_Type, scip.Descriptor_Term, scip.Descriptor_Method, scip.Descriptor_Macro:
			names = append(names, d.Name)
		}
	}
	last := parsed.Descriptors[len(parsed.Descriptors)-1]
	if last.Suffix < scip.Descriptor_Type || last.Suffix > scip.Descriptor_Method && last.Suffix != scip.Descriptor_Macro {
		return nil
	}
	return &symbol{id: id, name: last.Name, suffix: last.Suffix, label: strings.Join(names, "."), owner: strings.Join(names[:len(names)-1], ".")}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r == '$'
}

// isSpelled reports whether a definition shows the symbol's name. It doesn't for
// "<init>", "<constructor>", an operator or an unnamed default export.
func (s *symbol) isSpelled() bool {
	return s.name != "" && s.name != "default" && !strings.ContainsFunc(s.name, func(r rune) bool { return !isWordRune(r) })
}

// locate finds the occurrences in the file's text, or says why they don't fit it.
func (im *importer) locate(d *document, indexed *scip.Document, data []byte) (err error) {
	text := string(detect.Text(data))
	if indexed.Text != "" && string(detect.Text([]byte(indexed.Text))) != text {
		return errors.New("the index holds another text")
	}
	lines := strings.Split(text, "\n")
	d.lines = max(1, strings.Count(strings.TrimSuffix(text, "\n"), "\n")+1)
	encodings := []scip.PositionEncoding{indexed.PositionEncoding}
	if indexed.PositionEncoding == scip.PositionEncoding_UnspecifiedPositionEncoding {
		encodings = []scip.PositionEncoding{
			scip.PositionEncoding_UTF16CodeUnitOffsetFromLineStart,
			scip.PositionEncoding_UTF8CodeUnitOffsetFromLineStart,
			scip.PositionEncoding_UTF32CodeUnitOffsetFromLineStart,
		}
	}
	scip.SortOccurrences(indexed.Occurrences)
	var failures []error
	for _, encoding := range encodings {
		if err = im.locateAs(d, indexed, lines, encoding); err == nil {
			return nil
		}
		failures = append(failures, err)
	}
	return failures[0]
}

var (
	callFollows = lazy.Regexp(`^\s*(!|\?\.|(::)?<[^()]*>)?\s*\(`)
	newPrecedes = lazy.Regexp(`(\bnew\s+|(^|[\s(>{])<)([\w$]+\.)*$`)
)

// nearby is how much of a line, on each side of a name, may show that it is called.
const nearby = 120

func (im *importer) locateAs(d *document, indexed *scip.Document, lines []string, encoding scip.PositionEncoding) error {
	d.definitions, d.references = nil, nil
	var columns columns
	named := map[scip.Range]string{} // the symbol of each range; "" where there are several, as for a member of a union
	for _, o := range indexed.Occurrences {
		at, _ := o.SourceRange()
		if other, known := named[at]; !known {
			named[at] = o.Symbol
		} else if other != o.Symbol {
			named[at] = ""
		}
	}
	for _, o := range indexed.Occurrences {
		s := im.symbolOf(o.Symbol)
		at, ok := o.SourceRange()
		if s == nil || !ok || !at.IsSingleLine() || at.Start == at.End {
			continue
		}
		line := int(at.Start.Line) + 1
		if line < 1 || line > len(lines) {
			return fmt.Errorf("it has %q on line %d, past the end of the file", s.name, line)
		}
		before, text, after, ok := columns.cut(lines, at, encoding)
		name := strings.Trim(strings.TrimPrefix(text, "r#"), "\"'`@")
		defines := scip.SymbolRole_Definition.Matches(o)
		if s.isSpelled() && name != s.name && (defines || cutsWord(before, text, after)) || !ok {
			return fmt.Errorf("it has %q on line %d, and the file does not", s.name, line)
		}
		found := occurrence{symbol: s, text: strings.Clone(name), line: line, imported: scip.SymbolRole_Import.Matches(o)}
		if defines {
			if whole, ok := o.EnclosingSourceRange(); ok && int(whole.Start.Line) < line && whole.Start.Line >= 0 && int(whole.End.Line)+1 >= line {
				found.first, found.last = int(whole.Start.Line)+1, min(int(whole.End.Line)+1, d.lines)
			}
			d.definitions = append(d.definitions, found)
		} else if named[at] != "" && (name == s.name || !s.isSpelled() && slices.Contains(strings.Split(s.owner, "."), name)) {
			// Any other text is an alias, or an edit that moved nothing.
			found.called = callFollows().MatchString(after[:min(len(after), nearby)]) || newPrecedes().MatchString(before[max(0, len(before)-nearby):])
			d.references = append(d.references, found)
		}
	}
	return nil
}

// cutsWord is all that can be held against a reference, which may be an alias, an
// operator or even the space beside one.
func cutsWord(before, text, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	next, _ := utf8.DecodeRuneInString(after)
	return isWordRune(previous) && isWordRune(first) || isWordRune(last) && isWordRune(next)
}

// columns turns those of one line at a time into bytes, so that a minified file costs no more than another.
type columns struct {
	line    int32
	offsets []int // of each column; -1 inside a character
}

func (c *columns) cut(lines []string, at scip.Range, encoding scip.PositionEncoding) (before, text, after string, ok bool) {
	line := lines[at.Start.Line]
	if c.offsets == nil || c.line != at.Start.Line {
		c.line, c.offsets = at.Start.Line, c.offsets[:0]
		for offset, r := range line {
			units := 1
			switch encoding {
			case scip.PositionEncoding_UTF8CodeUnitOffsetFromLineStart:
				units = utf8.RuneLen(r)
			case scip.PositionEncoding_UTF16CodeUnitOffsetFromLineStart:
				units = utf16.RuneLen(r)
			}
			for c.offsets = append(c.offsets, offset); units > 1; units-- {
				c.offsets = append(c.offsets, -1)
			}
		}
		c.offsets = append(c.offsets, len(line))
	}
	start, end := int(at.Start.Character), int(at.End.Character)
	if start < 0 || end < start || end >= len(c.offsets) || c.offsets[start] < 0 || c.offsets[end] < 0 {
		return "", "", "", false
	}
	start, end = c.offsets[start], c.offsets[end]
	return line[:start], line[start:end], line[end:], true
}
