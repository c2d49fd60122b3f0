package rust

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// attributes are what matters of those before an item.
type attributes struct {
	first       *node
	written     []string
	conditional bool
	pinned      bool
	derives     []string // as paths
	// paths are the files that a module may be in. With a plain path attribute, they are the only ones.
	paths     []string
	plainPath bool
}

func (l *lowerer) addAttribute(a *attributes, n *node) {
	if a.first == nil {
		a.first = n
	}
	text := strings.TrimLeft(l.Text(n), "#[ \t\n")
	name := text[:len(text)-len(strings.TrimLeftFunc(text, isWordRune))]
	if name != "doc" {
		a.written = append(a.written, text)
	}
	a.conditional = a.conditional || name == "cfg"
	a.pinned = a.pinned || name == "pin" || name == "pin_project"
	if _, list, ok := strings.Cut(text, "derive("); ok && (name == "derive" || name == "cfg_attr") {
		list, _, _ = strings.Cut(list, ")")
		a.derives = append(a.derives, strings.FieldsFunc(list, func(r rune) bool { return r != ':' && !isWordRune(r) })...)
	}
	if name == "path" || name == "cfg_attr" {
		if file, ok := pathIn(text); ok {
			a.paths, a.plainPath = append(a.paths, file), a.plainPath || name == "path"
		}
	}
}

func (a *attributes) has(name string) bool {
	return slices.ContainsFunc(a.written, func(text string) bool { return strings.HasPrefix(text, name) })
}

func (l *lowerer) decorate(id facts.DeclID, a *attributes) {
	for _, written := range a.written {
		l.Decorate(id, written)
	}
}

// pathIn finds path = "..." in an attribute.
func pathIn(text string) (string, bool) {
	parts := strings.Split(text, `"`)
	for i := 0; i+2 < len(parts); i += 2 {
		before, isValue := strings.CutSuffix(strings.TrimRight(parts[i], " \t\nr#"), "=")
		before = strings.TrimSpace(before)
		if isValue && before[len(strings.TrimRightFunc(before, isWordRune)):] == "path" {
			return strings.NewReplacer(`\\`, "/", `\`, "/").Replace(parts[i+1]), true
		}
	}
	return "", false
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
