package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A space is one of the three meanings that a name can have at once.
type space uint8

const (
	values space = iota
	types
	qualifiers
	spaceCount
)

func (s space) mode() facts.Mode { return [...]facts.Mode{0, facts.AsType, facts.AsQualifier}[s] }

// A local is a name that this file binds.
type local struct {
	name     string
	space    space
	shadowed *local
	position int // in scopes.locals
	function *function
	// isMember says that the rules look the name up in container, a file or a
	// namespace. Any other name stands for expr.
	isMember  bool
	container declID
	expr      exprID
	// isNamed says that expr names a declaration, rather than holding a value.
	isNamed bool
	// decl is the name's declaration, and object the literal that it holds; each may be Root.
	decl, object declID

	// A variable that starts with no type, or as an empty array, takes the union
	// of what is put in it.
	evolves, collects bool
	given             []exprID
	union             exprID
	assignedAt        int // the count of assignments at its latest
	isAnnotated       bool
	// isFixed says that the name keeps the value that it is bound to.
	isFixed bool
	// holds is what a constant's being true or false says of other names.
	holds *test
}

type scopes struct {
	visible [spaceCount]map[string]*local
	locals  []*local
	spare   []local
	// start is where the innermost scope begins in locals.
	start int
}

func newScopes() (s scopes) {
	for i := range s.visible {
		s.visible[i] = map[string]*local{}
	}
	return s
}

func (s *scopes) lookUp(space space, name string) *local { return s.visible[space][name] }

// A scope is what to restore on leaving one.
type scope struct {
	start, narrowed int
	container       declID
}

func (l *lowerer) open(container declID) scope {
	outer := scope{l.start, len(l.narrowed), l.container}
	l.start, l.container = len(l.locals), container
	return outer
}

func (l *lowerer) close(outer scope) {
	l.leave(l.start)
	l.start, l.narrowed, l.container = outer.start, l.narrowed[:outer.narrowed], outer.container
}

func (l *lowerer) leave(start int) {
	for i := len(l.locals) - 1; i >= start; i-- {
		v := l.locals[i]
		if v.union != facts.None {
			l.b.Bind(v.union, l.either(v.given...))
		}
		l.visible[v.space][v.name] = v.shadowed
	}
	l.locals = l.locals[:start]
}

// bind makes a name stand for expr in the innermost scope.
func (l *lowerer) bind(space space, name string, expr exprID) *local {
	if len(l.spare) == 0 {
		l.spare = make([]local, 32)
	}
	v := &l.spare[0]
	l.spare = l.spare[1:]
	*v = local{name: name, space: space, shadowed: l.lookUp(space, name), function: l.function, expr: expr, position: len(l.locals)}
	l.visible[space][name] = v
	l.locals = append(l.locals, v)
	return v
}

// reserve binds a name ahead of its declaration, unless the innermost scope has it.
func (l *lowerer) reserve(space space, name string) *local {
	if v := l.lookUp(space, name); v != nil && v.position >= l.start {
		return v
	}
	if l.container == nowhere {
		return l.bind(space, name, l.b.Reserve())
	}
	v := l.bind(space, name, facts.None)
	v.isMember, v.isNamed, v.container = true, true, l.container
	return v
}

// name gives a reserved name its declaration.
func (l *lowerer) name(v *local, id declID) {
	v.decl, v.isNamed = id, true
	if !v.isMember {
		l.b.Bind(v.expr, l.b.Declared(id))
	}
}

// resolve returns what a name stands for, and whether that may be a node.
func (l *lowerer) resolve(space space, name string) (x exprID, isNamed bool) {
	switch v := l.lookUp(space, name); {
	case v == nil && l.augmented != facts.None:
		return l.b.Custom(OpAugmented, l.augmented, l.b.Name(name, space.mode())), true
	case v == nil && l.component.inApartScript:
		return l.b.Name(name, space.mode()|OnlyGlobal), true
	case v == nil || v.isMember && v.container == facts.Root:
		return l.b.Name(name, space.mode()), true
	case v.isMember:
		return l.b.Member(l.b.Declared(v.container), name, space.mode()), true
	default:
		return v.expr, v.isNamed
	}
}

// hoist binds the names that a list of statements declares, since code above a
// declaration may use it.
func (l *lowerer) hoist(list *node) {
	var interfaces []*node
	for n := range list.Children() {
		for n.Kind() == js.ExportStatement || n.Kind() == js.Ambient || n.Kind() == js.ExpressionStatement {
			n = declarationIn(n)
		}
		switch n.Kind() {
		case js.Variables:
			if !has(n, js.TokenVar) || l.container != nowhere {
				l.hoistVariables(n)
			}
		case js.FunctionDeclaration:
			if n.Child(js.FieldBody) != nil {
				l.hoistDeclaration(n, facts.Function, values)
			} else {
				l.reserve(values, l.text(n.Child(js.FieldName)))
			}
		case js.ClassDeclaration:
			l.hoistDeclaration(n, facts.Class, values, types)
		case js.Interface:
			interfaces = append(interfaces, n) // last, so that it joins a class of its name
		case js.TypeAlias:
			l.hoistDeclaration(n, facts.Type, types)
		case js.Enum:
			l.hoistDeclaration(n, facts.Enum, values, types, qualifiers)
		case js.Namespace:
			l.hoistNamespace(n)
		case js.ImportAlias:
			for space := range spaceCount {
				l.reserve(space, l.text(firstOperand(n)))
			}
		}
	}
	for _, n := range interfaces {
		l.hoistDeclaration(n, facts.Interface, types)
	}
}

// declarationIn returns what an export, a `declare` or an expression statement wraps.
func declarationIn(n *node) *node {
	if n.Kind() == js.ExportStatement {
		return n.Child(js.FieldValue)
	}
	return firstOperand(n)
}

func (l *lowerer) hoistDeclaration(n *node, kind facts.Kind, spaces ...space) {
	name := l.text(n.Child(js.FieldName))
	v := l.reserve(spaces[0], name)
	id := v.decl
	if id == facts.Root || kind != facts.Interface && kind != facts.Enum { // those two merge
		id = l.b.Declare(l.scoped(name, kind))
	}
	for _, space := range spaces {
		l.name(l.reserve(space, name), id)
	}
	l.hoisted[n] = id
}

// scoped returns the start of a declaration in the innermost scope.
func (l *lowerer) scoped(name string, kind facts.Kind) facts.Decl {
	d := facts.Decl{Name: name, Kind: kind, Parent: l.owner, Visibility: facts.Private}
	if l.container == nowhere {
		d.Flags = facts.Unscoped
	}
	return d
}

func (l *lowerer) hoistVariables(n *node) {
	isConstant := has(n, js.TokenConst)
	for declarator := range operands(n) {
		target, value := declarator.Child(js.FieldName), declarator.Child(js.FieldValue)
		isNamed := target.Kind() == js.Identifier && (functionIn(value) != nil || value.Kind() == js.ClassExpression) || l.isImport(value)
		l.eachName(target, func(name string) {
			v := l.reserve(values, name)
			v.isNamed, v.isFixed = v.isNamed || isNamed, isConstant
			if l.isJS && (isNamed || v.isMember) { // a doc comment may use it as a type
				l.reserve(types, name).isNamed = true
				l.reserve(qualifiers, name).isNamed = true
			}
		})
	}
}

// hoistVars binds the names that `var` declares anywhere among a function's statements.
func (l *lowerer) hoistVars(list *node) {
	container := l.container
	l.container = nowhere
	for n := range list.Children() {
		switch n.Kind() {
		case js.Variables:
			if has(n, js.TokenVar) {
				l.hoistVariables(n)
			}
		case js.ForIn:
			if has(n, js.TokenVar) {
				l.eachName(n.Child(js.FieldLeft), func(name string) { l.reserve(values, name) })
			}
			l.hoistVars(n)
		case js.Block, js.If, js.For, js.While, js.Try, js.Catch, js.Switch, js.Case, js.Labeled, other:
			l.hoistVars(n)
		}
	}
	l.container = container
}

// eachName visits the names that a pattern binds.
func (l *lowerer) eachName(pattern *node, visit func(string)) {
	switch pattern.Kind() {
	case js.Identifier:
		visit(l.text(pattern))
	case js.PairPattern:
		l.eachName(pattern.Child(js.FieldValue), visit)
	case js.DefaultPattern:
		l.eachName(pattern.Child(js.FieldLeft), visit)
	case js.Parameter, js.OptionalParameter:
		l.eachName(pattern.Child(js.FieldName), visit)
	case js.ArrayPattern, js.ObjectPattern, js.RestPattern:
		for part := range operands(pattern) {
			l.eachName(part, visit)
		}
	}
}
