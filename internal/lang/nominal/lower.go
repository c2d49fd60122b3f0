package nominal

import (
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// A Lowering is the state of an extractor as it walks one file.
type Lowering struct {
	lowering.File
	Place
	// Locals holds the values of variables and local functions, and Types the
	// names of type parameters and local classes. None marks a name that a member hides.
	Locals, Types lowering.Scopes[facts.ExprID]
	// Style is the mode of every lookup of a value, such as Strict.
	Style facts.Mode

	builtins map[string]facts.ExprID
	// homes holds the class in which each local was bound, if that is a Place's Heir.
	homes lowering.Scopes[facts.DeclID]
}

// A Place is where in the file a Lowering is.
type Place struct {
	// Owner is the innermost declaration, and Class the innermost type.
	Owner, Class facts.DeclID
	// Heir is the innermost class whose inherited fields hide the locals around it, or the root.
	Heir facts.DeclID
	// Scope is the innermost frame.
	Scope facts.ExprID
	// Result is what a return statement should give, and Returned collects what they do.
	Result   facts.ExprID
	Returned *[]facts.ExprID
}

// NewLowering starts at the top of a file, with only the built-in names and the outermost packages in scope.
func NewLowering(f lowering.File, style facts.Mode) *Lowering {
	return &Lowering{
		File: f, Style: style, builtins: map[string]facts.ExprID{},
		Place: Place{Scope: f.Custom(frameGlobal, facts.None)},
	}
}

// A Mark is a state to return to.
type Mark struct {
	place                Place
	locals, types, homes int
}

// Open starts a scope: defer l.Close(l.Open()).
func (l *Lowering) Open() Mark { return Mark{l.Place, l.Locals.Open(), l.Types.Open(), l.homes.Open()} }

// Close returns to the place and the names of a Mark.
func (l *Lowering) Close(m Mark) {
	l.Place = m.place
	l.Locals.Close(m.locals)
	l.Types.Close(m.types)
	l.homes.Close(m.homes)
}

// Package is the package of a dotted name.
func (l *Lowering) Package(name string) facts.ExprID { return l.Module(name, facts.AsQualifier) }

// Within brings into scope the members of a receiver, or of a package with its subpackages.
func (l *Lowering) Within(receiver facts.ExprID) { l.Scope = l.Custom(frameWithin, l.Scope, receiver) }

// Beside brings into scope the members of a package, but not its subpackages.
func (l *Lowering) Beside(pkg string) { l.Scope = l.Custom(frameBeside, l.Scope, l.Package(pkg)) }

// UseNamed brings into scope the imports of single names that a declaration holds.
func (l *Lowering) UseNamed(holder facts.DeclID) {
	l.Scope = l.Custom(frameNamed, l.Scope, l.Declared(holder))
}

// UseStarred is UseNamed for the imports of every member.
func (l *Lowering) UseStarred(holder facts.DeclID) {
	l.Scope = l.Custom(frameStarred, l.Scope, l.Declared(holder))
}

// UseLocal is UseNamed for the extensions that are forwarded to a holder.
func (l *Lowering) UseLocal(holder facts.DeclID) {
	l.Scope = l.Custom(frameLocal, l.Scope, l.Declared(holder))
}

// Exclude keeps a name out of a holder's imports of every member.
func (l *Lowering) Exclude(holder facts.DeclID, name string) {
	l.Declare(facts.Decl{Name: excludedPrefix + name, Kind: facts.Field, Parent: holder})
}

// UseImports gives a file of the JVM its scope: named imports, then its package, then starred ones.
func (l *Lowering) UseImports() {
	l.UseStarred(facts.Root)
	l.Beside(l.File.File.Package)
	l.UseNamed(facts.Root)
}

// Import declares an import under a name, or Star. Path is its target as written.
func (l *Lowering) Import(holder facts.DeclID, name string, target facts.ExprID, path string, line int) facts.DeclID {
	return l.Declare(facts.Decl{
		Name: name, Kind: facts.Alias, Visibility: facts.Private, Parent: holder, Type: target,
		Signature: path, Line: int32(line), EndLine: int32(line),
	})
}

// ImportPath imports what a dotted path from the outermost package names: all its
// members for Star, and under its own name where as is empty.
func (l *Lowering) ImportPath(path, as string, line int) {
	if as == Star {
		l.Import(facts.Root, Star, l.Module(path, 0), path, line)
		return
	}
	at := strings.LastIndexByte(path, '.')
	if as == "" {
		as = path[at+1:]
	}
	l.Import(facts.Root, as, l.Member(l.Module(path[:max(at, 0)], 0), path[at+1:], 0), path, line)
}

// Dotted returns the text of a qualified name without the space and the quoting in it.
func (l *Lowering) Dotted(n *lowering.Node) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\n`@", r) {
			return -1
		}
		return r
	}, l.Text(n))
}

// Builtin is a value of a prelude's type, which nothing can shadow.
func (l *Lowering) Builtin(name string, args ...facts.ExprID) facts.ExprID {
	if known, ok := l.builtins[name]; ok && len(args) == 0 {
		return known
	}
	value := l.Instance(l.Member(l.Custom(framePrelude, facts.None), name, facts.AsType), args...)
	if len(args) == 0 {
		l.builtins[name] = value
	}
	return value
}

// Array is an array of elements.
func (l *Lowering) Array(element facts.ExprID) facts.ExprID {
	if l.Style == 0 { // C#
		return l.Builtin(arrayType+"`1", element)
	}
	return l.Builtin(arrayType, element)
}

// Constant is a whole number that suits any numeric parameter.
func (l *Lowering) Constant() facts.ExprID { return l.Literal(l.Builtin("_int"), constantText) }

// TypeName is the type or, as a qualifier, the package that a simple name means here.
func (l *Lowering) TypeName(name string, mode facts.Mode) facts.ExprID {
	if local, _ := l.Types.Lookup(name); local != facts.None {
		return local
	}
	return l.Member(l.Scope, name, mode)
}

// Use records a reference, and returns its target.
func (l *Lowering) Use(kind facts.RefKind, target facts.ExprID, n *lowering.Node) facts.ExprID {
	l.Refer(kind, l.Owner, target, n.Line())
	return target
}

// Variable is the value that a simple name has here.
func (l *Lowering) Variable(name string, n *lowering.Node) facts.ExprID {
	if local, _ := l.Locals.Lookup(name); local != facts.None {
		if home, _ := l.homes.Lookup(name); home != l.Heir {
			inherited := l.Member(l.Self(l.Heir), name, Read|l.Style)
			l.ReferField(0, l.Owner, inherited, n.Line())
			return l.Custom(opCaptured, local, inherited)
		}
		return local
	}
	if local, _ := l.Types.Lookup(name); local != facts.None {
		return local
	}
	return l.Use(facts.UsesValue, l.Member(l.Scope, name, Read|l.Style), n)
}

// Select is a member of a receiver, or else an extension of it that is in scope.
func (l *Lowering) Select(receiver facts.ExprID, name string, mode facts.Mode) facts.ExprID {
	if l.Style&Strict == 0 {
		receiver = l.Custom(frameReceiver, l.Scope, receiver)
	}
	return l.Member(receiver, name, mode|l.Style)
}

// Send is the result of a call that the source leaves unwritten, and that gets no link.
func (l *Lowering) Send(receiver facts.ExprID, name string, args ...facts.ExprID) facts.ExprID {
	return l.Call(l.Select(receiver, name, Called), 0, args...)
}

// Inherited is the receiver, seen past the members of its own class.
func (l *Lowering) Inherited() facts.ExprID {
	return l.Custom(frameSuper, facts.None, l.Self(l.Class))
}

// QualifiedSuper is what Name.super means: an interface's own members, or those that an enclosing class inherits.
func (l *Lowering) QualifiedSuper(named facts.ExprID) facts.ExprID {
	return l.Custom(frameSuper, facts.None, named)
}

// Component is one part of a value that is taken apart by position.
func (l *Lowering) Component(value facts.ExprID, position int) facts.ExprID {
	return l.Custom(opComponent, value, l.Literal(facts.None, strconv.Itoa(position)))
}

// Common is the type of a choice among values.
func (l *Lowering) Common(values ...facts.ExprID) facts.ExprID {
	if len(values) < 2 {
		return l.Union(values...)
	}
	return l.Custom(OpCommon, values[0], values[1:]...)
}

// Arguments collects those of a call.
type Arguments struct {
	l      *Lowering
	call   facts.ExprID
	result facts.ExprID
	values []facts.ExprID
	// keywords are the names of those that are passed by name.
	keywords []keyword
}

type keyword struct {
	name string
	line int
}

// NewArguments starts a call, which is expected to give result unless that is None.
func (l *Lowering) NewArguments(result facts.ExprID) *Arguments {
	return &Arguments{l: l, call: l.Reserve(), result: result}
}

// Expected is the type that the call expects of its next argument.
func (a *Arguments) Expected() facts.ExprID {
	expected := a.l.Expected(a.call, len(a.values))
	if a.result == facts.None {
		return expected
	}
	return a.l.Custom(opExpected, expected, a.result)
}

// Add appends an argument, which is passed by keyword unless that is empty.
func (a *Arguments) Add(keyword string, value facts.ExprID) {
	if value = max(value, facts.Unknown); keyword != "" {
		value = a.l.Keyword(keyword, value)
	}
	a.values = append(a.values, value)
}

// AddNamed is Add for a keyword that is written at a node, and so may name a field that the call sets.
func (a *Arguments) AddNamed(name string, at *lowering.Node, value facts.ExprID) {
	if a.Add(name, value); name != "" {
		a.keywords = append(a.keywords, keyword{name, at.Line()})
	}
}

// Call ends the call, and records it at a node unless that is nil.
func (a *Arguments) Call(callee facts.ExprID, mode facts.Mode, at *lowering.Node) facts.ExprID {
	call := a.l.Call(callee, mode, a.values...)
	if a.l.Bind(a.call, call); at != nil {
		a.l.Use(facts.Calls, call, at)
	}
	for _, k := range a.keywords {
		a.l.ReferField(facts.Written, a.l.Owner, a.l.Member(callee, k.name, facts.AsArgument), k.line)
	}
	return call
}
