package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// typeParameters declares the parameters in "def f[T: Bound]", and returns the
// scope in which the header of a definition is read.
func (e *extractor) typeParameters(list *node, owner facts.DeclID) *scope {
	outer := e.scope
	header := newScope(typeParameterScope, owner, outer)
	e.scope = header
	for c := range list.Children() {
		head, fallback := cutDefault(e.text(c))
		name, bound, _ := strings.Cut(strings.TrimLeft(head, "*"), ":")
		d := facts.Decl{Name: strings.TrimSpace(name), Kind: facts.TypeParam}
		if bound != "" {
			d.Type = e.typeOf(bound, c.Line(), facts.UsesType)
		}
		if fallback != "" {
			d.Value = e.typeOf(fallback, c.Line()+strings.Count(head, "\n"), facts.UsesType)
		}
		instance := e.Instance(e.declare(d).value)
		e.Decl(owner).TypeParams = append(e.Decl(owner).TypeParams, instance)
	}
	e.scope = outer
	return header
}

// cutDefault splits a type parameter at the "=" that no bracket encloses.
func cutDefault(text string) (head, fallback string) {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '=' && depth == 0:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}

// typeVariable declares "T = TypeVar(...)", and reports whether the call was that.
func (e *extractor) typeVariable(name string, call *node) bool {
	if e.spelling(call.First()) != "TypeVar" {
		return false
	}
	e.refer(facts.Calls, e.Call(e.callee(call.First()), 0), nameLine(call.First()))
	d := facts.Decl{Name: name, Kind: facts.TypeParam}
	for c := call.Child(fArguments).First().Next(); c != nil; c = c.Next() {
		switch {
		case c.Kind() != kKeywordArgument:
			d.Type = e.either(d.Type, e.annotation(c, facts.UsesType))
		case e.text(c.First()) == "bound":
			d.Type = e.annotation(c.Child(fValue), facts.UsesType)
		case e.text(c.First()) == "default":
			d.Value = e.annotation(c.Child(fValue), facts.UsesType)
		}
	}
	e.declare(d).typeVar = true
	return true
}

// isTypeVar reports whether a name may be a TypeVar. One that is imported can
// only be told by its look here; the evaluator passes over those that aren't.
func (e *extractor) isTypeVar(name string) bool {
	v := e.find(name)
	if v == nil || v.imported == "" {
		return v != nil && v.typeVar
	}
	name = strings.TrimSuffix(strings.TrimSuffix(strings.Trim(name, "_"), "_co"), "_contra")
	return !v.fromTyping && (len(name) <= 2 || strings.HasSuffix(name, "T") || name[0] == 'T' && name[1] <= '_')
}

// addTypeVars makes a definition generic in the type variables that its header
// named, other than those of the class around it, and returns their names.
func (e *extractor) addTypeVars(id facts.DeclID, class *scope) (names []string) {
	for _, name := range e.typeVars {
		if len(names) < maxTuple && !slices.Contains(names, name) && (class == nil || !slices.Contains(class.typeVars, name)) {
			names = append(names, name)
			instance := e.Instance(e.typeName(name))
			e.Decl(id).TypeParams = append(e.Decl(id).TypeParams, instance)
		}
	}
	e.typeVars = e.typeVars[:0]
	return names
}

// isTypeAlias reports whether an assignment plainly names a type.
func (e *extractor) isTypeAlias(annotation, value *node) bool {
	if annotation != nil {
		return value != nil && strings.HasSuffix(strings.Trim(e.text(annotation), `"'`), "TypeAlias")
	}
	for value.Kind() == kParenthesized {
		value = value.First()
	}
	switch value.Kind() {
	case kBinary:
		left, right := value.Child(fLeft), value.Child(fRight)
		return e.between(left, right) == "|" && (right.Kind() == kNone || e.isTypeAlias(nil, right) || e.isTypeAlias(nil, left))
	case kSubscript:
		switch e.spelling(value.First()) {
		case "list", "dict", "set", "frozenset", "tuple", "type", "Callable", "Mapping", "Sequence", "Iterable", "Iterator":
			return true
		}
		return e.isFromTyping(value.First())
	}
	return false
}

func (e *extractor) typeAliasStatement(n *node) {
	left := n.First().First()
	if left.Kind() == kIdentifier {
		e.typeAlias(n, e.text(left), n.Last(), nil)
	} else if left.First().Kind() == kIdentifier {
		e.typeAlias(n, e.text(left.First()), n.Last(), left.First().Next())
	}
}

func (e *extractor) typeAlias(statement *node, name string, value, parameters *node) {
	outer := e.scope
	d := facts.Decl{
		Name: name, Kind: facts.Type, Flags: facts.Transparent, Parent: outer.decl, Visibility: visibility(name),
		Line: int32(statement.Line()), EndLine: int32(statement.EndLine()),
	}
	if !outer.hasMembers() {
		d.Flags |= facts.NoNode
	}
	id := e.Declare(d)
	e.Describe(id, e.text(statement), "")
	e.scope, e.typeVars = e.typeParameters(parameters, id), e.typeVars[:0]
	typ := max(e.annotation(value, facts.UsesType), facts.Unknown)
	e.Decl(id).Type = typ
	e.addTypeVars(id, nil)
	e.scope = outer
	e.bindDeclaration(id).isType = true
}
