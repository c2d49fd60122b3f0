package ruby

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// variables are the locals of one method, class body or file. Any other identifier is a call.
type variables struct {
	locals   *lowering.Locals
	declared lowering.Scopes[struct{}]
	shadowed []shadowed
	// left says that control has left the branch, as by "return".
	left bool
}

// shadowed is what a name held before a block made it its own.
type shadowed struct {
	name  string
	value expr
}

func newVariables(b *facts.Builder) *variables { return &variables{locals: lowering.NewLocals(b)} }

func (v *variables) isLocal(name string) bool {
	_, ok := v.declared.Lookup(name)
	return ok
}

func (v *variables) declare(name string, value expr) {
	v.shadow(name, value)
	v.locals.Assign(name, value)
}

// shadow declares a parameter, which is no assignment to an outer variable of its name.
func (v *variables) shadow(name string, value expr) {
	v.declared.Bind(name, struct{}{})
	v.shadowed = append(v.shadowed, shadowed{name, v.locals.Get(name)})
	v.locals.Narrow(name, value)
}

// loop runs code whose jumps don't leave the branch around it.
func (v *variables) loop(code func()) { v.locals.Loop(func() { v.branch(code)() }) }

// inBlock runs code that may not run, and whose new variables are its own.
func (v *variables) inBlock(code func()) {
	v.loop(func() {
		defer v.declared.Close(v.declared.Open())
		mark := len(v.shadowed)
		code()
		for _, s := range slices.Backward(v.shadowed[mark:]) {
			v.locals.Narrow(s.name, s.value)
		}
		v.shadowed, v.left = v.shadowed[:mark], false
	})
}

// branch makes code report whether control reaches its end.
func (v *variables) branch(code func()) func() bool {
	return func() bool {
		before := v.left
		v.left = false
		code()
		continues := !v.left
		v.left = before
		return continues
	}
}

func (e *extractor) assign(target *node, value expr) {
	switch name := e.Text(target); e.Kind(target) {
	case "identifier":
		if e.isLocal(name) {
			e.locals.Assign(name, value)
		} else {
			e.declare(name, value)
		}
	case "instance_variable", "class_variable":
		if f := e.field(name); f != nil {
			f.values.Add(value)
			e.usedField(name, facts.Written, e.owner, target)
		} else {
			e.locals.Assign(name, value)
		}
	case "left_assignment_list", "destructured_left_assignment", "rest_assignment", "exception_variable":
		if e.Kind(target) != "exception_variable" {
			value = facts.Unknown
		}
		for c := range target.Children() {
			e.assign(c, value)
		}
	case "call":
		e.send(e.value(e.Child(target, "receiver")), e.Text(e.Child(target, "method"))+"=", target)
	case "element_reference":
		e.values(target)
	}
}

// field returns the record of an instance or class variable, or nil outside a class.
func (e *extractor) field(name string) *field {
	if e.class == nil || e.self == selfUnknown {
		return nil
	}
	key := member{name, e.self == selfClass && !isClassVariable(name)}
	if e.class.fields[key] == nil {
		f := &field{id: e.Declare(facts.Decl{Name: name, Kind: facts.Field, Parent: e.class.id, Flags: staticIf(key.static)})}
		e.class.fields[key], e.fields = f, append(e.fields, f)
	}
	return e.class.fields[key]
}

func isClassVariable(name string) bool { return len(name) > 1 && name[1] == '@' }

func staticIf(static bool) facts.Flags {
	if static {
		return facts.Static
	}
	return 0
}

// usedField records a site that reads or writes a variable. The first that writes it makes it a node.
func (e *extractor) usedField(name string, access facts.Access, from facts.DeclID, at *node) expr {
	value := e.readField(name)
	if e.class == nil || e.self == selfUnknown {
		e.ReferField(access, from, e.Member(facts.Unknown, name, 0), at.Line())
		return value
	}
	if access != 0 && e.Decl(e.field(name).id).Field == nil {
		e.ShowField(e.field(name).id, facts.FieldNode{Visibility: facts.Private, Line: int32(at.Line()), Signature: name})
	}
	e.ReferField(access, from, value, at.Line())
	return value
}

func (e *extractor) readField(name string) expr {
	switch {
	case e.class == nil || e.self == selfUnknown:
		return max(e.locals.Get(name), facts.Unknown)
	case isClassVariable(name):
		return e.Member(e.Self(e.class.id), name, 0)
	case e.self == selfEither:
		return e.Union(e.Member(e.Self(e.class.id), name, 0), facts.Unknown)
	}
	return e.Member(e.selfValue(), name, 0)
}

// appendTo notes "target << item".
func (e *extractor) appendTo(target *node, item expr) {
	if name := e.Text(target); e.Kind(target) == "identifier" && e.isLocal(name) {
		e.locals.Assign(name, e.Custom(opWith, e.value(target), item))
	} else if e.Kind(target) == "instance_variable" && e.field(name) != nil {
		e.field(name).appended.Add(item)
	}
}

// parameters declares those of a method or a block. Only the first may have a known value.
func (e *extractor) parameters(list *node, first expr) {
	for p := range list.Children() {
		switch e.Kind(p) {
		case "identifier":
			e.shadow(e.Text(p), first)
		case "destructured_parameter":
			e.parameters(p, facts.Unknown)
		default:
			value := facts.Unknown
			if initial := e.Child(p, "value"); initial != nil {
				value = e.Union(e.value(initial), value)
			}
			e.shadow(e.Text(e.Child(p, "name")), value)
		}
		first = facts.Unknown
	}
}

// pattern declares what a pattern binds.
func (e *extractor) pattern(n *node) {
	switch kind := e.Kind(n); {
	case kind == "identifier":
		e.assign(n, facts.Unknown)
	case kind == "keyword_pattern" && e.Child(n, "value") == nil:
		e.declare(strings.Trim(e.Text(n.First()), `"'`), facts.Unknown)
	case kind == "variable_reference_pattern", kind == "expression_reference_pattern", kind == "constant", kind == "scope_resolution",
		kind == "lambda", kind == "string":
		e.value(n)
	default:
		for c := range n.Children() {
			e.pattern(c)
		}
	}
}

// captures declares the locals that matching a literal regexp makes of its named groups.
func (e *extractor) captures(regexp *node) {
	for _, group := range strings.Split(e.Text(regexp), "(?<")[1:] {
		if name, _, ok := strings.Cut(group, ">"); ok && e.isLocal(name) {
			e.locals.Assign(name, facts.Unknown)
		} else if ok {
			e.declare(name, facts.Unknown)
		}
	}
}
