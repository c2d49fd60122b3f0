package python

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
	typeParameterScope
)

type scope struct {
	kind   scopeKind
	decl   facts.DeclID // where sites are, and what declarations belong to
	parent *scope
	frame  *scope // the function or module as part of which this scope runs
	names  map[string]*variable

	// Of a function:
	class           *scope // whose method it is, or is inside
	returns, yields alternatives
	parameters      []parameter

	// Of a class:
	self, cls    expr     // the receivers of its methods
	base         *scope   // its first base in this file
	typeVars     []string // that it is generic in
	isEnum       bool
	methodFields []string // that a serializer computes with get_NAME
}

func newScope(kind scopeKind, decl facts.DeclID, parent *scope) *scope {
	s := &scope{kind: kind, decl: decl, parent: parent}
	s.frame = s
	if kind != moduleScope && kind != functionScope {
		s.frame = parent.frame
	}
	if parent != nil {
		s.class = parent.class
	}
	if kind == classScope {
		s.class = s
	}
	return s
}

// hasMembers reports whether the scope's names are declarations, which other files can see.
func (s *scope) hasMembers() bool { return s.kind == moduleScope || s.kind == classScope }

// A variable is one name of one scope, or a narrowed path such as "self.x".
type variable struct {
	binding // at the point that lowering has reached
	name    string
	scope   *scope
	outer   *variable    // what a global or nonlocal statement makes this name stand for
	values  alternatives // everything assigned anywhere, for closures and other files
	typ     expr         // its annotation

	all        []facts.DeclID // its declarations, in a module or class
	data       facts.DeclID   // the one among them that assignments share
	imported   string         // the name that it has in the module that it came from
	isType     bool           // a class or type alias
	typeVar    bool
	fromTyping bool
	named      bool // bound by def, class or import: using it uses what it names
	isPath     bool

	body       *scope // of the function or class that it names
	receiverOf *scope // the class whose self or cls it is
	contents   *contents
	joining    int // its index in the join under way, from 1
}

// A binding is what a name holds at one point of the code.
type binding struct {
	value  expr           // None while unbound
	wide   expr           // the value before a type test narrowed it, else None
	failed bool           // whether that test failed, and so only ruled a type out
	decls  []facts.DeclID // that may have bound it, in a module or class
}

// contents gathers what is put into a container that starts empty.
type contents struct {
	item  expr // reserved
	items alternatives
}

func (s *scope) variable(name string) *variable {
	v := s.names[name]
	if v == nil {
		if s.names == nil {
			s.names = map[string]*variable{}
		}
		v = &variable{name: name, scope: s}
		s.names[name] = v
	}
	return v
}

// find returns the variable that a name means here, or nil for one that the file doesn't bind.
func (e *extractor) find(name string) *variable {
	innermost := true
	for s := e.scope; s != nil; s = s.parent {
		v := s.names[name]
		switch {
		case v == nil:
		case v.outer != nil:
			return v.outer
		case s.kind != classScope || innermost && v.value != facts.None:
			return v
		}
		innermost = innermost && s.kind == typeParameterScope
	}
	return nil
}

// read returns the value of a name, and the expression that names its declaration, if it has one.
func (e *extractor) read(name string) (value, identity expr) {
	v := e.find(name)
	running := v != nil && v.scope.frame == e.scope.frame
	switch {
	case v == nil || v.scope == e.module && (!running || len(v.decls) == 0 || e.Decl(v.all[0]).Is(facts.Overload)):
		identity = e.Name(name, 0)
		value = identity
	case !running:
		value = v.typ
		if value == facts.None {
			value = e.Union(v.values...)
		}
	case v.scope.hasMembers():
		var decls alternatives
		for _, id := range v.decls {
			if e.Decl(id).Is(beforeStar) && id != v.data {
				value = e.Name(name, 0)
				return value, value
			}
			decls.add(e.Declared(id))
		}
		value, identity = v.value, e.Union(decls...)
	default:
		value = max(v.value, facts.Unknown)
	}
	if identity == facts.None && v.named {
		identity = value
	}
	if narrowed := e.narrowed(name); narrowed != facts.None {
		value = narrowed
	}
	return value, identity
}

// declare adds a declaration to the current scope, and binds its name to it.
func (e *extractor) declare(d facts.Decl) *variable {
	d.Parent, d.Visibility = e.scope.decl, visibility(d.Name)
	return e.bindDeclaration(e.Declare(d))
}

func (e *extractor) bindDeclaration(id facts.DeclID) *variable {
	v := e.scope.variable(e.Decl(id).Name)
	v.named, v.imported, v.body = true, "", nil
	b := binding{value: e.Declared(id)}
	if e.scope.hasMembers() {
		v.all, b.decls = append(v.all, id), []facts.DeclID{id}
	} else {
		v.values.add(b.value)
	}
	e.set(v, b)
	return v
}

// data returns the declaration that all assignments to a module's or class's name share.
func (e *extractor) data(v *variable, at *node, flags facts.Flags) facts.DeclID {
	if v.data == facts.Root {
		d := facts.Decl{Name: v.name, Kind: facts.Field, Parent: v.scope.decl, Visibility: visibility(v.name), Flags: flags}
		if v.scope == e.module {
			d.Kind, d.Parent = facts.Variable, facts.Root
			if isConstantName(v.name) {
				d.Kind = facts.Constant
			}
		}
		d.Line, d.EndLine = int32(at.Line()), int32(at.EndLine())
		v.data = e.Declare(d)
		v.all = append(v.all, v.data)
		e.variables = append(e.variables, v)
		e.showField(v, at)
	}
	return v.data
}

func isConstantName(name string) bool {
	hasUpper := false
	for _, c := range []byte(name) {
		if c >= 'a' {
			return false
		}
		hasUpper = hasUpper || 'A' <= c && c <= 'Z'
	}
	return hasUpper
}

// settle completes what depends on every assignment to v.
func (e *extractor) settle(v *variable) {
	if c := v.contents; c != nil && len(c.items) > 0 {
		e.Bind(c.item, e.Union(c.items...))
	}
	if v.data == facts.Root {
		return
	}
	if d := e.Decl(v.data); v.typ != facts.None {
		d.Type = v.typ
	} else {
		d.Value = e.Union(v.values...)
	}
}

// markSuperseded flags the declarations that no longer hold when a module or class body ends.
func (e *extractor) markSuperseded(s *scope) {
	for _, v := range s.names {
		if len(v.all) < 2 || len(v.decls) == 0 {
			continue
		}
		for _, id := range v.all {
			// "name = None" beside a real binding stands in for one that failed.
			placeholder := id == v.data && len(v.decls) > 1 && slices.Contains(v.values, e.nothing)
			if d := e.Decl(id); placeholder || !d.Is(facts.Overload) && !slices.Contains(v.decls, id) {
				d.Flags |= superseded
			}
		}
	}
}
