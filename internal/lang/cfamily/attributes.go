package cfamily

// This file finds a declaration's attributes in its original text, since the parser never sees them.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// maxAttributeLines is how many lines above a declaration may hold its attributes.
const maxAttributeLines = 8

// decorate notes the attributes of the declaration between two offsets, and those on the lines just above it.
func (x *extractor) decorate(id facts.DeclID, start, end int) {
	end = min(max(start, end), start+maxDescribed)
	for range maxAttributeLines {
		above := strings.TrimRight(x.original[max(start-maxIndent, 0):start], " \t\n")
		from := max(start-maxIndent, 0) + strings.LastIndexByte(above, '\n') + 1
		if opener(strings.TrimSpace(x.original[from:start])) == "" || strings.TrimSpace(x.Tree.Source[from:start]) != "" {
			break
		}
		start = from
	}
	text := x.original[start:end]
	if !strings.Contains(text, "[[") && !strings.Contains(text, "__") {
		return
	}
	// Items is the depth of the open attribute's list, or 0. A parameter's attributes lie deeper, and are not the function's.
	code, depth, items := x.Quoting.Mask(text), 0, 0
	for i := 0; i < len(code); i++ {
		if open := opener(code[i:]); depth == 0 && open != "" {
			items = strings.Count(open, "[") + strings.Count(open, "(")
			depth, i = items, i+len(open)-1
			x.Decorate(id, code[i+1:])
			continue
		}
		switch c := code[i]; {
		case c == '(' || c == '[':
			depth++
		case (c == ')' || c == ']') && depth > 0:
			if depth--; depth == 0 {
				items = 0
			}
		case c == ',' && depth == items && items > 0:
			x.Decorate(id, code[i+1:])
		}
	}
}

// opener returns the text that opens a list of attributes, if code starts with one.
func opener(code string) string {
	for _, open := range [...]string{"[[", "__attribute__((", "__attribute__ ((", "__declspec("} {
		if strings.HasPrefix(code, open) {
			return open
		}
	}
	return ""
}
