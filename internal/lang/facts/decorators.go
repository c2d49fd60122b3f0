package facts

import (
	"slices"
	"strings"
	"unicode"
)

// maxDecorators and maxDecoratorName keep a node's record short.
const maxDecorators, maxDecoratorName = 32, 120

// Decorate notes a declaration's decorator, annotation or attribute, given as it is written.
// Only the name is kept, since an argument may be a secret: `@app.route("/")` is app.route.
func (b *Builder) Decorate(id DeclID, written string) {
	name := strings.TrimLeft(written, "@#[ \t\n\\")
	if end := strings.IndexFunc(name, endsName); end >= 0 {
		name = name[:end]
	}
	name = strings.TrimRight(name, ".:")
	d := &b.decls[id]
	if name != "" && len(name) <= maxDecoratorName && len(d.Decorators) < maxDecorators && !slices.Contains(d.Decorators, name) {
		d.Decorators = append(slices.Clip(d.Decorators), strings.Clone(name))
	}
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(`_$.:\`, r)
}
