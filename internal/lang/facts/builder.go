package facts

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// A Builder collects the facts of one file. Expressions are cheap to add:
// Finish drops those that nothing uses and merges those that are equal.
type Builder struct {
	// File takes the fields about the whole file; the Builder fills in the rest.
	File *File
	// Quoting lets Describe find the strings in a signature.
	Quoting Quoting

	decls []Decl
	refs  []Ref
	exprs []draft
	lists []ExprID
}

// A draft is an expression that may still point forward.
type draft struct {
	op           Op
	mode         Mode
	x            ExprID
	n            int32
	first, count int32
	text         string
}

// opForward stands for the expression that Bind supplies later.
const opForward = opCount

var builders = sync.Pool{New: func() any { return new(Builder) }}

// NewBuilder starts a file.
func NewBuilder() *Builder {
	b := builders.Get().(*Builder)
	b.File, b.Quoting = new(File), Quoting{}
	b.decls = append(b.decls[:0], Decl{Kind: KindFile})
	b.exprs = append(b.exprs[:0], draft{}, draft{})
	b.refs, b.lists = b.refs[:0], b.lists[:0]
	return b
}

// Declare adds a declaration, whose parent must exist already.
func (b *Builder) Declare(d Decl) DeclID {
	b.decls = append(b.decls, d)
	return DeclID(len(b.decls) - 1)
}

// NextDecl returns the ID that Declare will give next.
func (b *Builder) NextDecl() DeclID { return DeclID(len(b.decls)) }

// Decl returns a declaration to complete. The pointer is stale after the next
// Declare, so compute a value first and assign it afterwards.
func (b *Builder) Decl(id DeclID) *Decl { return &b.decls[id] }

// Signatures and docs are cut to these many bytes: graph.json is copied on every edit.
const (
	maxSignature = 300
	maxDoc       = 240
	// maxWritten is how much of a signature's source is looked at.
	maxWritten = 4000
)

// Describe gives a declaration its signature and the first paragraph of its doc,
// each on one line. The doc comes without comment markers. The values of the
// signature's strings are hidden, since they may be secrets, and so is what seems one in the doc.
func (b *Builder) Describe(id DeclID, signature, doc string) {
	d := &b.decls[id]
	d.Signature, d.Doc = b.described(d, signature, doc)
}

func (b *Builder) described(d *Decl, signature, doc string) (string, string) {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(doc), "\n\n")
	signature = b.Quoting.Hide(signature[:min(len(signature), maxWritten)], d)
	return oneLine(strings.ToValidUTF8(signature, ""), maxSignature), oneLine(hideInDoc(paragraph[:min(len(paragraph), maxWritten)]), maxDoc)
}

func oneLine(text string, limit int) string {
	if len(text) <= limit && !strings.ContainsAny(text, "\t\r\n") && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	var line strings.Builder
	line.Grow(min(len(text), limit))
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			line.WriteByte(' ')
		}
		if room := max(limit-line.Len(), 0); len(word) > room {
			for room > 0 && !utf8.RuneStart(word[room]) {
				room--
			}
			return line.String() + word[:room] + "…"
		}
		line.WriteString(word)
	}
	return line.String()
}

// Refer records a site.
func (b *Builder) Refer(kind RefKind, from DeclID, target ExprID, line int) {
	b.refs = append(b.refs, Ref{Kind: kind, From: from, Target: target, Line: int32(line)})
}

// Report adds a diagnostic.
func (b *Builder) Report(line int, message string) {
	b.File.Diagnostics = append(b.File.Diagnostics, Diagnostic{Line: line, Message: message})
}

// Unknown is a value that the extractor can't follow. Unlike None it is
// present: as a declared type, it stops inference from the initialiser.
const Unknown ExprID = 1

// Reserve returns an expression that can be used before Bind gives it a meaning,
// for hoisted names and for variables that a closure or a loop sees. Left
// unbound it is unknown, and so is the part of it that refers to itself.
func (b *Builder) Reserve() ExprID { return b.add(draft{op: opForward, x: Unknown}, nil) }

// Bind gives a reserved expression its meaning. The last call wins.
func (b *Builder) Bind(reserved, value ExprID) { b.exprs[reserved].x = value }

// Name is a name that no enclosing function binds; the language's rules look it up.
func (b *Builder) Name(name string, mode Mode) ExprID {
	return b.add(draft{op: OpName, mode: mode, text: name}, nil)
}

// Builtin is a top-level name of the language's prelude, which nothing can shadow.
func (b *Builder) Builtin(name string, mode Mode) ExprID {
	return b.add(draft{op: OpBuiltin, mode: mode, text: name}, nil)
}

// Module is what an import specifier names, as written.
func (b *Builder) Module(specifier string, mode Mode) ExprID {
	return b.add(draft{op: OpModule, mode: mode, text: specifier}, nil)
}

// Member is x.name.
func (b *Builder) Member(x ExprID, name string, mode Mode) ExprID {
	return b.add(draft{op: OpMember, mode: mode, x: x, text: name}, nil)
}

// Declared names a declaration of this file, as a Name would: a local function
// or class, a type parameter, a lambda, or the type of an object literal.
func (b *Builder) Declared(id DeclID) ExprID { return b.add(draft{op: OpDeclared, n: int32(id)}, nil) }

// Call is the result of calling, constructing or converting to callee.
func (b *Builder) Call(callee ExprID, mode Mode, args ...ExprID) ExprID {
	return b.add(draft{op: OpCall, mode: mode, x: callee}, args)
}

// Keyword is an argument passed by name.
func (b *Builder) Keyword(name string, x ExprID) ExprID {
	return b.add(draft{op: OpKeyword, x: x, text: name}, nil)
}

// Spread is an argument that stands for any number of arguments.
func (b *Builder) Spread(x ExprID) ExprID { return b.add(draft{op: OpSpread, x: x}, nil) }

// Instance is a value of the type that x names, with these type arguments: the
// annotation List<Item> is Instance(Name List, Instance(Name Item)).
func (b *Builder) Instance(x ExprID, typeArgs ...ExprID) ExprID {
	return b.add(draft{op: OpInstance, x: x}, typeArgs)
}

// Instantiate is the generic function or class x with explicit type arguments.
func (b *Builder) Instantiate(x ExprID, typeArgs ...ExprID) ExprID {
	return b.add(draft{op: OpInstantiate, x: x}, typeArgs)
}

// Union is any one of the parts. With no parts it is a value without members,
// such as null, which drops out of a wider union.
func (b *Builder) Union(parts ...ExprID) ExprID {
	if len(parts) == 1 {
		return parts[0]
	}
	return b.add(draft{op: OpUnion}, parts)
}

// Intersection is all of the parts at once.
func (b *Builder) Intersection(parts ...ExprID) ExprID {
	return b.add(draft{op: OpIntersection}, parts)
}

// Tuple is a fixed sequence, or a function's several results.
func (b *Builder) Tuple(items ...ExprID) ExprID { return b.add(draft{op: OpTuple}, items) }

// Pick is item index of x where x is a tuple, and otherwise the given expression.
func (b *Builder) Pick(x ExprID, index int, otherwise ExprID) ExprID {
	return b.add(draft{op: OpPick, x: x, n: int32(index)}, []ExprID{otherwise})
}

// Literal is a value of type x whose text matters: to an overload, or as a key.
// Text in a return value is part of the file's surface, so use it sparingly.
func (b *Builder) Literal(x ExprID, text string) ExprID {
	return b.add(draft{op: OpLiteral, x: x, text: text}, nil)
}

// Value is the value of x without its identity: calling it links to nothing.
// It is how a local holds a function.
func (b *Builder) Value(x ExprID) ExprID { return b.add(draft{op: OpValue, x: x}, nil) }

// Self is the receiver inside the type declared as id. Seen from outside it
// becomes the actual receiver, so that chained calls keep a subclass.
func (b *Builder) Self(id DeclID) ExprID { return b.add(draft{op: OpSelf, x: b.Declared(id)}, nil) }

// Super is the receiver inside the type declared as id, seen past that type's own members.
func (b *Builder) Super(id DeclID) ExprID { return b.add(draft{op: OpSuper, x: b.Declared(id)}, nil) }

// Narrow is x where a test has shown it to be of the type to.
func (b *Builder) Narrow(x, to ExprID) ExprID {
	return b.add(draft{op: OpNarrow, x: x}, []ExprID{to})
}

// Param is an unannotated parameter of a function, typed by the function's Context.
func (b *Builder) Param(function DeclID, index int) ExprID {
	return b.add(draft{op: OpParam, x: b.Declared(function), n: int32(index)}, nil)
}

// Expected is the type that a Call expects of its argument index: the Context of
// a lambda in that place.
func (b *Builder) Expected(call ExprID, index int) ExprID {
	return b.add(draft{op: OpExpected, x: call, n: int32(index)}, nil)
}

// Custom is an operator that the language's own rules evaluate.
func (b *Builder) Custom(operator string, x ExprID, args ...ExprID) ExprID {
	return b.add(draft{op: OpCustom, x: x, text: operator}, args)
}

// add is not inlined: the extractors call it in many hundreds of places, and the copies made the program 0.6 MB larger.
//
//go:noinline
func (b *Builder) add(d draft, args []ExprID) ExprID {
	d.first, d.count = int32(len(b.lists)), int32(len(args))
	b.lists = append(b.lists, args...)
	b.exprs = append(b.exprs, d)
	return ExprID(len(b.exprs) - 1)
}
