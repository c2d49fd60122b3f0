package preproc

// This file reads the declarations of C++20 modules, which the grammar lacks. Like
// directives they stand on lines of their own, outside any braces.

import (
	"slices"
	"sort"
	"strings"
)

// A Module is what a file says about the module that it is a unit of.
type Module struct {
	// Name is empty outside a module. That of a partition has a colon in it.
	Name         string
	IsImportable bool
	exports      []span
}

type span struct{ start, end int }

// Exports reports whether an "export" covers an offset.
func (m *Module) Exports(offset int) bool {
	i := sort.Search(len(m.exports), func(i int) bool { return m.exports[i].end > offset })
	return i < len(m.exports) && m.exports[i].start <= offset
}

// A moduleReader goes through the tokens that the grammar would see.
type moduleReader struct {
	*preparer
	hidden      []bool // by index into kept
	hasFragment bool   // "module;" has been met
}

func (r *moduleReader) token(i int) *Token {
	if i >= len(r.kept) {
		return &Token{Start: int32(len(r.source))}
	}
	return &r.Tokens[r.kept[i]]
}

func (r *moduleReader) hide(first, last int) {
	if r.hidden == nil {
		r.hidden = make([]bool, len(r.kept))
	}
	for i := first; i <= last && i < len(r.kept); i++ {
		r.hidden[i] = true
		blank(r.masked[r.token(i).Start:r.token(i).End()])
	}
}

// readModules blanks "module", "import" and "export", and notes what they say.
func (p *preparer) readModules() {
	r, depth, exportedUpTo := moduleReader{preparer: p}, 0, -1
	for i := 0; i < len(p.kept); i++ {
		switch text := r.token(i).Text; text {
		case "{":
			depth++
		case "}":
			depth--
		case "export", "module", "import":
			if end := r.declaration(i, depth); end > i {
				r.hide(i, end)
				i = end
			} else if text == "export" && p.Module.Name != "" {
				r.hide(i, i)
				if i > exportedUpTo {
					exportedUpTo = r.export(i)
				}
			}
		}
	}
	if r.hidden == nil {
		return
	}
	kept := p.kept[:0]
	for i, index := range p.kept {
		if !r.hidden[i] {
			kept = append(kept, index)
		}
	}
	p.kept = kept
	slices.SortStableFunc(p.Outline, func(a, b Directive) int { return a.Line - b.Line })
}

// maxDeclared is the most tokens of one declaration.
const maxDeclared = 128

// declaration reads one that starts at a token, and returns the index of its semicolon, or 0 if there is none.
func (r *moduleReader) declaration(first, depth int) (end int) {
	keyword, isExported := first, r.token(first).Text == "export"
	if isExported {
		keyword++
	}
	if word := r.token(keyword).Text; word != "module" && word != "import" || depth > 0 && r.Module.Name == "" {
		return 0
	}
	for end = keyword + 1; r.token(end).Text != ";"; end++ {
		if end > first+maxDeclared || r.token(end).Line != r.token(keyword).Line {
			return 0
		}
	}
	name, line := r.nameBetween(keyword+1, end), int(r.token(keyword).Line)
	switch {
	case r.token(keyword).Text == "import":
		if !r.noteImport(name, isExported, line) {
			return 0
		}
	case name == "" && first == 0:
		r.hasFragment = true
	case name == ":private" && r.Module.Name != "":
	case isModuleName(name) && r.Module.Name == "" && (first == 0 || r.hasFragment || isExported):
		r.Module.Name, r.Module.IsImportable = name, isExported || strings.Contains(name, ":")
		if !r.Module.IsImportable { // an implementation imports its interface unasked
			r.noteImport(name, false, line)
		}
	default:
		return 0
	}
	return end
}

// nameBetween joins some tokens, up to any attribute.
func (r *moduleReader) nameBetween(first, end int) string {
	var name strings.Builder
	for i := first; i < end && r.token(i).Text != "["; i++ {
		name.WriteString(r.token(i).Text)
	}
	return name.String()
}

func isModuleName(name string) bool {
	return name != "" && !strings.Contains(name, "::") && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '.' && r != ':' && r < 0x80 && !isWordByte(byte(r))
	})
}

// noteImport reports whether a name is that of a module or a header.
func (r *moduleReader) noteImport(name string, isExported bool, line int) bool {
	switch {
	case len(name) > 2 && (name[0] == IncludeQuoted || name[0] == IncludeAngled && name[len(name)-1] == '>'):
		r.Outline = append(r.Outline, Directive{name[:len(name)-1], line})
		return true
	case !isModuleName(name):
		return false
	case name[0] == ':':
		primary, _, _ := strings.Cut(r.Module.Name, ":")
		name = primary + name
	}
	mark := Import
	if isExported {
		mark = ExportImport
	}
	r.Outline = append(r.Outline, Directive{string(mark) + name, line})
	return true
}

// export notes what an "export" covers, and returns the index of the last token of that.
// The braces of "export { ... }" open no scope, so they are hidden.
func (r *moduleReader) export(keyword int) (last int) {
	depth := 0
	for last = keyword + 1; last < len(r.kept); last++ {
		text := r.token(last).Text
		switch text {
		case "{", "(":
			depth++
		case "}", ")":
			depth--
		}
		if depth <= 0 && (text == "}" || text == ";") {
			break
		}
	}
	if r.token(keyword+1).Text == "{" {
		r.hide(keyword+1, keyword+1)
		r.hide(last, last)
	}
	r.Module.exports = append(r.Module.exports, span{int(r.token(keyword).Start), r.token(last).End()})
	return last
}
