package cfamily

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// specifiers are what the declarators of one declaration share.
type specifiers struct {
	whole, typeNode             *node
	defined                     facts.ExprID // the type that the declaration defines on the way
	static, extern, virtual     bool
	constant, isAuto, isTypedef bool
}

func (x *extractor) specifiersOf(n *node) specifiers {
	s := specifiers{whole: n, typeNode: x.Child(n, "type"), isTypedef: x.Kind(n) == "type_definition"}
	s.isAuto = x.Kind(s.typeNode) == "placeholder_type_specifier"
	for c := range n.Children() {
		switch x.Kind(c) {
		case "storage_class_specifier", "type_qualifier", "virtual":
			text := x.Text(c)
			s.static, s.extern, s.virtual = s.static || text == "static", s.extern || text == "extern", s.virtual || text == "virtual"
			s.constant = s.constant || text == "const" || text == "constexpr" && x.Kind(n) != "function_definition"
		}
	}
	return s
}

// baseType lowers the specifiers, as a use of some kind by the current declaration.
func (x *extractor) baseType(s *specifiers, use facts.RefKind) facts.ExprID {
	t := s.defined
	if t == facts.None {
		t = x.typeOf(s.typeNode, use)
	}
	if s.constant && x.typed {
		return x.Literal(t, constMark)
	}
	return t
}

// declare lowers anything that has specifiers and declarators.
func (x *extractor) declare(n *node) {
	s, first := x.specifiersOf(n), x.Child(n, "declarator")
	tag := ""
	if strings.HasSuffix(x.Kind(s.typeNode), "_specifier") && x.Kind(s.typeNode) != "macro_type_specifier" {
		body := x.Child(s.typeNode, "body")
		if tag = x.Text(x.Child(s.typeNode, "name")); tag == "" && body != nil && s.isTypedef && x.Kind(first) == "type_identifier" {
			tag = x.Text(first)
		}
		switch {
		case body != nil && tag == "" && first == nil && x.inClass() && x.Kind(s.typeNode) != "enum_specifier":
			x.declarations(body) // the members of an unnamed union are its class's
		case body != nil:
			s.defined = x.defineType(s.typeNode, tag)
		case first == nil || s.isTypedef && x.Text(first) == tag:
			x.forward(tag, n)
		}
	}
	for c := first; c != nil; c = c.Next() {
		if x.Role(c) != "declarator" {
			continue
		}
		d := x.declarator(c, facts.None)
		if x.Role(c.Next()) == "default_value" || x.Role(c.Next()) == "value" {
			d.value = c.Next()
		}
		switch {
		case d.name == nil:
		case s.isTypedef:
			if name := x.Text(d.name); name != tag {
				id := x.typedef(name, n, func() facts.ExprID { return x.declaredType(&s, c, facts.UsesType) })
				if typedef := x.Decl(id); d.function != nil {
					typedef.Flags, typedef.Type = typedef.Flags|isFunctionType, facts.Unknown
				}
			}
		case x.at.inBody && x.source.IsCPP && x.Text(s.typeNode) != "void" && !s.extern, x.at.inBody && d.function == nil && !s.extern:
			x.localVariable(&s, c, d)
		case d.function != nil:
			x.function(&s, c, d)
		default:
			x.variable(&s, c, d)
		}
	}
}

// declaredType returns the type of a variable, or the result of a function.
func (x *extractor) declaredType(s *specifiers, declarator *node, use facts.RefKind) facts.ExprID {
	return x.declarator(declarator, x.baseType(s, use)).t
}

func (x *extractor) variable(s *specifiers, declarator *node, v declared) {
	qualifiers, name := x.split(v.name)
	qualifier := strings.Join(qualifiers, "::")
	d := facts.Decl{Name: name, Kind: facts.Variable, Receiver: x.receiver(qualifiers)}
	if s.constant && !v.isPointer {
		d.Kind = facts.Constant
	}
	switch {
	case x.inClass() && !s.static:
		d.Kind = facts.Field
	case v.value == nil && (s.extern || x.inClass()):
		d.Flags = declaresOnly | facts.NoNode
	case s.static && !x.inClass():
		d.Flags = fileLocal
	}
	end := declarator.End()
	if v.value != nil {
		end = v.value.Start()
	}
	outer := x.outsideBody()
	id := x.define(d, s.whole, end, qualifier)
	if v.value == nil && v.marks == "" && x.Kind(s.typeNode) == "type_identifier" {
		x.mayBePrototype[id] = true
	}
	if d.Kind != facts.Field {
		x.identify(id, join(join(x.at.path, qualifier), name))
	}
	x.at.parent, x.at.template = id, nil
	if qualifier != "" {
		x.at.scope = x.Custom(opScope, x.Declared(id))
	}
	t := x.declaredType(s, declarator, facts.UsesType)
	if v.value != nil {
		x.lowerCode(v.value, v.value, func() { t = x.initialise(s, v, t) })
	}
	x.at, x.Decl(id).Type = outer, t
}

// outsideBody moves to the file, where an extern inside a function belongs, and returns the place that it left.
func (x *extractor) outsideBody() place {
	outer := x.at
	if x.at.inBody {
		x.at = place{}
	}
	return outer
}

func (x *extractor) function(s *specifiers, declarator *node, f declared) {
	x.notCalled(f.name)
	qualifiers, name := x.split(f.name)
	written, isMacroMade := x.source.Names[f.name.Start()]
	if isMacroMade {
		name = written
	}
	qualifier, body := strings.Join(qualifiers, "::"), x.bodyOf(s.whole)
	d := facts.Decl{Name: name, Kind: facts.Function, Flags: facts.Overload, Receiver: x.receiver(qualifiers)}
	if x.inClass() || d.Receiver != "" {
		d.Kind = facts.Method
	}
	d.Flags |= x.functionFlags(s, f, body != nil)
	if x.inClass() && name == x.Decl(x.at.parent).Name || len(qualifiers) > 0 && name == qualifiers[len(qualifiers)-1] {
		d.Flags |= isConstructor
	}
	end := declarator.End()
	outer := x.outsideBody()
	id := x.define(d, s.whole, end, cmp.Or(qualifier, fixtureOf(name)))
	identity := join(join(x.at.path, qualifier), name)

	if !x.code.open {
		x.callables = nil
	}
	leave := x.enter(id)
	params := x.parameters(x.Child(f.function, "parameters"), facts.UsesParamType)
	result := x.declaredType(s, declarator, facts.UsesReturnType)
	if trailing := x.Find(f.function, "trailing_return_type"); trailing != nil {
		result = x.typeOf(trailing.First(), facts.UsesReturnType)
	}
	x.Decl(id).Params, x.Decl(id).Type = params, result
	earlier := x.entities[identity]
	if x.source.IsCPP || x.isOverload(id, earlier) {
		identity += spelling(x.Decl(id))
	}
	if p := x.Decl(earlier); body != nil && x.mayBePrototype[earlier] && p.Kind == facts.Variable {
		p.Kind, p.Params, p.Type, p.Flags = d.Kind, params, result, p.Flags|facts.Overload|declaresOnly
		x.entities[identity] = earlier
	}
	x.identify(id, identity)
	if body != nil {
		if isMacroMade && s.typeNode.Start()+len("T ") == f.name.Start() && !x.source.IsCPP {
			x.refer(facts.UsesType, x.Custom(opUse, x.text(name)), f.name.Line()) // the macro may open the body too
		}
		x.at.inBody, x.at.visibility = true, facts.Private
		x.body(s.whole, declarator, body)
	}
	leave()
	x.at = outer
}

// fixtureOf returns the class whose members a test sees, as GoogleTest and Catch2 have it.
func fixtureOf(test string) string {
	switch macro, arguments, _ := strings.Cut(test, "("); macro {
	case "TEST_F", "TEST_P", "TEST_CASE_METHOD":
		fixture, _, _ := strings.Cut(arguments, ",")
		return fixture
	}
	return ""
}

// isOverload reports whether a header that could be C declares a name again with other parameters.
func (x *extractor) isOverload(id, first facts.DeclID) bool {
	d, other := x.Decl(id), x.Decl(first)
	return first != facts.Root && d.Is(declaresOnly) == other.Is(declaresOnly) && spelling(d) != spelling(other) &&
		x.sectionAt(int(d.Line)) == x.sectionAt(int(other.Line))
}

func (x *extractor) bodyOf(definition *node) *node {
	if body := x.Child(definition, "body"); body != nil {
		return body
	}
	return x.Find(definition, "try_statement", "default_method_clause", "delete_method_clause")
}

func (x *extractor) functionFlags(s *specifiers, f declared, hasBody bool) (flags facts.Flags) {
	switch isPure := x.inClass() && (f.value != nil || x.Find(s.whole, "pure_virtual_clause") != nil); {
	case isPure:
		flags = facts.Abstract | isVirtual
	case !hasBody && !x.inClass() && (!x.isHeader || x.at.inBody):
		flags = declaresOnly | facts.NoNode
	case !hasBody:
		flags = declaresOnly
	}
	if s.static && !x.inClass() {
		flags |= fileLocal
	}
	if x.Find(s.whole, "explicit_function_specifier") != nil {
		flags |= isExplicit
	} else if x.inClass() && x.Kind(f.name) == "operator_cast" {
		x.Decl(x.at.parent).Flags |= converts
	}
	if s.virtual || x.Find(f.function, "virtual_specifier") != nil {
		flags |= isVirtual
	}
	if x.Text(x.Find(f.function, "type_qualifier")) == "const" {
		flags |= isConst
	}
	return flags
}

// spelling tells a function from its overloads.
func spelling(d *facts.Decl) string {
	var text strings.Builder
	for _, p := range d.Params {
		text.WriteString("," + p.Name)
	}
	if d.Is(isConst) {
		text.WriteString(" const")
	}
	return "(" + text.String()
}

var anyArguments = facts.Param{Name: "...", Type: facts.Unknown, Flags: facts.Variadic}

// parameters also binds their names.
func (x *extractor) parameters(list *node, use facts.RefKind) (params []facts.Param) {
	for n := range list.Children() {
		if x.Kind(n) == "identifier" { // in the style of K&R
			x.bindVariable(n, facts.Unknown)
		}
		if !strings.HasSuffix(x.Kind(n), "parameter_declaration") || x.Text(n) == "void" {
			continue
		}
		s := x.specifiersOf(n)
		d := x.declarator(x.Child(n, "declarator"), x.baseType(&s, use))
		x.bindVariable(d.name, d.t)
		x.noteCallable(&s, x.Child(n, "declarator"), d)
		if !x.typed {
			continue
		}
		p := facts.Param{Name: x.spell(&s, d), Type: d.t}
		if d.isRvalue {
			p.Type = x.Literal(d.t, rvalueMark)
		}
		switch x.Kind(n) {
		case "optional_parameter_declaration":
			p.Flags = facts.Optional
		case "variadic_parameter_declaration":
			p.Flags = facts.Variadic
		}
		params = append(params, p)
	}
	if !x.typed || strings.HasSuffix(strings.TrimRight(x.Text(list), ") \n"), "...") {
		params = append(params, anyArguments)
	}
	return params
}

// maxSpelled bounds the text of a type that is compared, since types nest.
const maxSpelled = 200

// spell writes a parameter's type without qualifiers, which a definition may leave out.
func (x *extractor) spell(s *specifiers, d declared) string {
	text, spelled := x.Text(s.typeNode), []byte{}
	if s.constant && d.marks != "" {
		spelled = append(spelled, "const "...)
	}
	word := len(spelled)
	for _, c := range []byte(text[:min(len(text), maxSpelled)]) {
		switch {
		case c == ':':
			spelled = spelled[:word]
		case c == '<' || c == ',' || c == '(':
			spelled = append(spelled, c)
			word = len(spelled)
		case c > ' ':
			spelled = append(spelled, c)
		}
	}
	return string(spelled) + d.marks
}

func (x *extractor) body(definition, declarator, body *node) {
	first := x.Find(definition, "field_initializer_list")
	if first == nil {
		first = body
	}
	x.lowerCode(first, body, func() {
		for n := declarator.Next(); n != nil; n = n.Next() {
			x.statement(n)
		}
	})
}
