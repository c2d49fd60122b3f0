package java

import (
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

// A signatureReader words the descriptors and generic signatures of a class file. Each step
// consumes something, so that damaged text ends too.
type signatureReader struct {
	rest string
	use  func(binaryName string) string
}

func (r *signatureReader) skip(prefix string) bool {
	rest, ok := strings.CutPrefix(r.rest, prefix)
	r.rest = rest
	return ok
}

// more reports whether a list goes on, and otherwise consumes its closer.
func (r *signatureReader) more(closer string) bool { return r.rest != "" && !r.skip(closer) }

func (r *signatureReader) until(stops string) string {
	end := strings.IndexAny(r.rest, stops)
	if end < 0 {
		end = len(r.rest)
	}
	text := r.rest[:end]
	r.rest = r.rest[end:]
	return text
}

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'Z': "boolean", 'V': "void", '*': "?",
}

func (r *signatureReader) typ() string {
	if r.rest == "" {
		return ""
	}
	tag := r.rest[0]
	switch r.rest = r.rest[1:]; tag {
	case '[':
		return r.typ() + "[]"
	case '+':
		return "? extends " + r.typ()
	case '-':
		return "? super " + r.typ()
	case 'T':
		defer r.skip(";")
		return r.until(";")
	case 'L':
		// The arguments of the types around an inner one are left out, as source leaves them.
		name, arguments := r.until("<.;"), r.arguments()
		for r.skip(".") {
			name += "$" + r.until("<.;")
			arguments = r.arguments()
		}
		r.skip(";")
		return r.use(name) + arguments
	}
	return primitives[tag]
}

func (r *signatureReader) arguments() string {
	if !r.skip("<") {
		return ""
	}
	return "<" + strings.Join(r.list(">"), ", ") + ">"
}

func (r *signatureReader) list(closer string) (types []string) {
	for r.more(closer) {
		types = append(types, r.typ())
	}
	return types
}

func (r *signatureReader) typeParams() (params []api.TypeParam) {
	for open := r.skip("<"); open && r.more(">"); {
		name, bounds := r.until(":"), []string(nil)
		for r.skip(":") {
			if !strings.HasPrefix(r.rest, ":") && !r.skip("Ljava/lang/Object;") {
				bounds = append(bounds, r.typ())
			}
		}
		params = append(params, api.TypeParam{Name: name, Constraint: strings.Join(bounds, " & ")})
	}
	return params
}
