package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Where a parameter has no annotation, its type is taken from its docstring, or
// from the pytest fixture of its name, or else from its default and from what
// known callers pass for it. Others may pass anything, so that last kind always
// includes Unknown, and its links are never EXTRACTED.

// A parameter gathers the arguments that its file passes for it.
type parameter struct {
	facts.Param
	value  expr         // reserved, or None if the parameter has a type
	passed alternatives // its default too
	called bool         // whether a call is among those
}

// parameters gives a function its Params, and binds them in its body.
func (e *extractor) parameters(function *node, body *scope, decorators []string) {
	id, p := body.decl, function.Child(fParameters).First()
	d := *e.Decl(id)
	if d.Kind == facts.Method && (d.Name == "__new__" || !slices.Contains(decorators, "staticmethod")) {
		onClass := d.Is(facts.Static) || slices.Contains(decorators, "classproperty") ||
			d.Name == "__new__" || d.Name == "__init_subclass__" || d.Name == "__class_getitem__"
		p = e.receiver(p, body, onClass)
	}
	takesFixtures := d.Is(fixture) || strings.HasPrefix(d.Name, "test")
	doc := e.docstring(function.Child(fBody))
	var params []facts.Param
	var flags facts.ParamFlags
	for ; p != nil; p = p.Next() {
		if p.Kind() == kKeywordSeparator {
			flags = facts.KeywordOnly
			continue
		}
		name := p
		if p.Kind() != kIdentifier && p.Kind() != kListSplat && p.Kind() != kDictSplat {
			name = p.First()
		}
		param := parameter{Param: facts.Param{Name: e.text(name), Flags: flags}}
		switch name.Kind() {
		case kListSplat:
			param.Name, param.Flags, flags = e.text(name.First()), facts.Variadic, facts.KeywordOnly
		case kDictSplat:
			param.Name, param.Flags = e.text(name.First()), facts.Variadic|facts.KeywordOnly
		}
		if annotation := p.Child(fType); annotation != nil {
			param.Type = e.annotation(annotation, facts.UsesParamType)
		}
		if initial := p.Child(fValue); initial != nil {
			param.Flags |= facts.Optional
			param.passed.add(e.outsideHeader(initial))
		}

		value := param.Type
		switch {
		case value != facts.None:
		case function.Kind() == kLambda:
			value = e.Union(append(param.passed, e.Param(id, len(params)))...)
		case takesFixtures && param.Flags == 0:
			supplier := e.Custom(opFixture, e.Name(param.Name, 0))
			e.Refer(facts.UsesValue, id, supplier, p.Line())
			value = e.Custom(opSupplied, supplier)
		default:
			if value = e.documentedParameter(doc, param.Name); value == facts.None {
				value = e.Reserve()
				param.value = value
			}
		}
		e.bindParameter(body, param.Param, value)
		params, body.parameters = append(params, param.Param), append(body.parameters, param)
	}
	e.Decl(id).Params = params
	e.functions = append(e.functions, body)
}

func (e *extractor) bindParameter(body *scope, param facts.Param, value expr) {
	switch {
	case param.Flags == facts.Variadic:
		value = e.builtin("tuple", value)
	case param.Flags == facts.Variadic|facts.KeywordOnly:
		value = e.builtin("dict", e.builtin("str"), value)
	case param.Type != facts.None:
		value = e.Value(value)
	}
	v := body.variable(param.Name)
	v.value = value
	v.values.add(value)
	if param.Type != facts.None {
		v.typ = value
	}
}

// outsideHeader lowers a default, or a call in an annotation, which run in the scope around the definition.
func (e *extractor) outsideHeader(n *node) expr {
	header, selfVar, typeVars := e.scope, e.selfVar, e.typeVars
	if header.kind == typeParameterScope {
		e.scope = header.parent
	}
	e.typeVars = nil
	value := e.expression(n)
	e.scope, e.selfVar, e.typeVars = header, selfVar, typeVars
	return value
}

// receiver binds a method's first parameter, and returns the parameter after it.
func (e *extractor) receiver(p *node, body *scope, onClass bool) *node {
	name := p
	if p.Kind() == kTypedParameter {
		name = p.First()
	}
	if name.Kind() != kIdentifier {
		return p
	}
	v := body.variable(e.text(name))
	v.value, v.receiverOf = body.class.self, body.class
	if onClass {
		v.value = body.class.cls
	}
	v.values.add(v.value)
	// In "self: T" and "cls: type[T]", T is an older way to write Self.
	annotation := strings.Trim(e.text(p.Child(fType)), `"']`)
	if onClass {
		annotation = strings.Trim(annotation[strings.LastIndexByte(annotation, '[')+1:], `"'`)
	}
	if e.isTypeVar(annotation) {
		e.selfVar = annotation
	}
	return p.Next()
}

// calledHere returns the body of the function that a callee plainly names in this
// file, or nil, and how many arguments come before its first parameter.
func (e *extractor) calledHere(callee *node) (body *scope, skipped int) {
	owner := callee
	if callee.Kind() == kAttribute {
		owner = callee.First()
	}
	var v *variable
	if owner.Kind() == kIdentifier {
		v = e.find(e.text(owner))
	}
	switch name := e.text(callee.Last()); {
	case v == nil:
		if owner != callee && owner.Kind() == kCall && e.text(owner.First()) == "super" && e.scope.class != nil {
			return e.scope.class.base.method(name), 0
		}
	case owner != callee && v.receiverOf != nil:
		return v.receiverOf.method(name), 0
	case owner != callee:
		if body = v.body.method(name); body != nil && !e.Decl(body.decl).Is(facts.Static) {
			skipped = 1
		}
	case v.receiverOf != nil && v.value == v.receiverOf.cls:
		return v.receiverOf.method("__init__"), 0
	case v.body != nil && v.body.kind == classScope:
		return v.body.method("__init__"), 0
	default:
		return v.body, 0
	}
	return body, skipped
}

// method returns the body of a method of a class or of its bases in this file, or nil.
func (s *scope) method(name string) *scope {
	for range maxAlternatives {
		if s == nil || s.kind != classScope {
			break
		}
		if v := s.names[name]; v != nil {
			return v.body
		}
		s = s.base
	}
	return nil
}

// pass notes an argument for a position or, unless it is empty, for a keyword.
func (s *scope) pass(position int, keyword string, argument expr) {
	for i := 0; s != nil && i < len(s.parameters); i++ {
		p := &s.parameters[i]
		if keyword != "" && p.Name == keyword ||
			keyword == "" && p.Flags&facts.KeywordOnly == 0 && (i == position || p.Flags&facts.Variadic != 0 && position > i) {
			p.passed.add(argument)
			p.called = true
			return
		}
	}
}

// settleParameters binds the untyped parameters, once every call is known.
func (e *extractor) settleParameters() {
	passed := map[expr]alternatives{}
	var untyped []expr
	for _, body := range e.functions {
		d := e.Decl(body.decl)
		isConstructor := d.Name == "__init__" && d.Kind == facts.Method
		for i, p := range body.parameters {
			if p.value == facts.None {
				continue
			}
			if isConstructor && !p.called && p.Flags&facts.Variadic == 0 {
				p.passed.add(e.Custom(opPassed, e.Param(body.decl, i)))
			}
			if d.Kind == facts.Method && !isSpecial(d.Name) && len(e.Decl(d.Parent).Bases) > 0 && p.Flags&facts.Variadic == 0 {
				p.passed.add(e.Custom(opInherited, e.Param(body.decl, i)))
			}
			p.passed.add(e.signalled(body.decl, p.Name))
			p.passed.add(e.serialized(body, i))
			passed[p.value], untyped = p.passed, append(untyped, p.value)
		}
	}
	for _, param := range untyped {
		// Parameters that are passed on are followed here, as recursion would make a cycle of them.
		var values alternatives
		reached := alternatives{param}
		for i := 0; i < len(reached); i++ {
			for _, x := range passed[reached[i]] {
				if _, isParameter := passed[x]; isParameter {
					reached.add(x)
				} else if x != e.nothing && x != facts.Unknown {
					values.add(x)
				}
			}
		}
		if len(values) > 0 {
			e.Bind(param, e.Value(e.Union(append(values, facts.Unknown)...)))
		}
	}
}

// returnOwnArguments makes a function generic in each untyped parameter that it
// returns, so that a caller gets back what it passed, and not what others do.
func (e *extractor) returnOwnArguments(body *scope) {
	for i, p := range body.parameters {
		at := slices.Index(body.returns, p.value)
		if at < 0 {
			continue
		}
		typ := e.Instance(e.Declared(e.Declare(facts.Decl{Kind: facts.TypeParam, Parent: body.decl})))
		d := e.Decl(body.decl)
		d.Params[i].Type, d.TypeParams, body.returns[at] = typ, append(d.TypeParams, typ), typ
	}
}
