package typescript

import (
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A meaning is a symbol of the package, or a name in an outside module. The zero meaning is unknown.
type meaning struct {
	*symbol
	outside link
}

// A search remembers what it has asked, since re-exports can form cycles.
type search map[question]bool

type question struct {
	in   *scope
	name string
}

// resolve finds a dotted name that is written in a scope.
func (p *program) resolve(in *scope, dotted string) meaning {
	parts := strings.Split(dotted, ".")
	m := p.local(in, parts[0], search{})
	if specifier, ok := parse.ImportedType(parts[0]); ok {
		m = p.follow(in, link{specifier, "*"}, search{})
	}
	for _, part := range parts[1:] {
		if m.outside.specifier != "" {
			m.outside.name = part
		} else if m.symbol != nil && m.inner != nil {
			m = p.exported(m.inner, part, search{})
		}
	}
	return m
}

func (p *program) local(in *scope, name string, seen search) meaning {
	for s := in; s != nil; s = s.outer {
		if found := s.symbols[name]; found != nil {
			return meaning{symbol: found}
		} else if l, ok := s.imports[name]; ok {
			return p.follow(s, l, seen)
		}
	}
	return meaning{}
}

func (p *program) follow(in *scope, l link, seen search) meaning {
	if l.specifier == "" {
		return p.local(in, l.name, seen)
	}
	switch module := p.imported(in.file, l.specifier); {
	case module == nil && strings.ContainsAny(l.specifier[:1], ".#"):
		return meaning{}
	case module == nil:
		return meaning{outside: l}
	case l.name == "*":
		return meaning{symbol: &symbol{scope: module, inner: module}}
	default:
		return p.exported(module, l.name, seen)
	}
}

func (p *program) exported(s *scope, name string, seen search) meaning {
	if seen[question{s, name}] {
		return meaning{}
	}
	seen[question{s, name}] = true
	if l, ok := s.exports[name]; ok {
		return p.follow(s, l, seen)
	}
	for _, specifier := range s.stars {
		if module := p.imported(s.file, specifier); module != nil && name != "default" {
			if m := p.exported(module, name, seen); m != (meaning{}) {
				return m
			}
		}
	}
	return meaning{}
}

func (p *program) exportedNames(s *scope, seen map[*scope]bool) []string {
	seen[s] = true
	names := slices.Collect(maps.Keys(s.exports))
	for _, specifier := range s.stars {
		if module := p.imported(s.file, specifier); module == nil {
			p.index.Warn("%s: the exports of %q are left out, as its source is not in the package", s.name, specifier)
		} else if !seen[module] {
			names = append(names, slices.DeleteFunc(p.exportedNames(module, seen), func(name string) bool { return name == "default" })...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func dependency(l link, written string) api.Dependency {
	owner, _ := manifest.SplitPackage(l.specifier)
	if strings.HasPrefix(owner, "node:") || modules.IsBuiltin(owner) {
		owner = "@types/node"
	}
	if l.name == "default" || l.name == "*" {
		l.name = written
	}
	return api.Dependency{Package: owner, Types: []string{l.name}}
}

// standardNames are those of the language and of the web that signatures commonly use. Without
// TypeScript's own declarations, any other global counts as unresolved.
var standardNames = strings.Fields(`
	Array ArrayBuffer ArrayBufferLike ArrayBufferView ArrayLike AsyncDisposable AsyncGenerator AsyncIterable
	AsyncIterableIterator AsyncIterator Awaited BigInt BigInt64Array BigUint64Array Boolean Capitalize
	ConstructorParameters DataView Date Disposable Error ErrorOptions Exclude Extract Float32Array Float64Array
	Function Generator InstanceType Int16Array Int32Array Int8Array Intl Iterable IterableIterator Iterator
	IteratorResult JSON Lowercase Map NoInfer NonNullable Number Object Omit OmitThisParameter Parameters Partial Pick
	Promise PromiseLike PropertyDescriptor PropertyKey RangeError Readonly ReadonlyArray ReadonlyMap ReadonlySet Record
	RegExp RegExpExecArray RegExpMatchArray Required ReturnType Set SharedArrayBuffer String Symbol SyntaxError
	TemplateStringsArray ThisParameterType ThisType TypeError Uint16Array Uint32Array Uint8Array Uint8ClampedArray
	Uncapitalize Uppercase WeakMap WeakRef WeakSet
	AbortController AbortSignal Blob BodyInit BufferSource CloseEvent CryptoKey CustomEvent DOMException Document Element
	Event EventListener EventTarget File FormData HTMLElement Headers HeadersInit MessageEvent MessagePort Node
	ProgressEvent ReadableStream Request RequestInfo RequestInit Response ResponseInit Storage TransformStream URL
	URLSearchParams WebSocket Window Worker WritableStream XMLHttpRequest fetch setInterval setTimeout`)
