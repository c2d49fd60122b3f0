package rust

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// operate evaluates the operators that name no declaration.
func (r *resolver) operate(u *eval.Unit, x facts.Expr) *eval.Type {
	operand, args, operator := u.Facts.Expr(x.X), u.Facts.Args(x), u.Facts.Text(x)
	name := u.Facts.Text(operand)
	switch operator {
	case opEither:
		return r.either(u, args)
	case opBinding:
		return eval.DeferredOf(bindingMark+name, eval.Symbol{}, r.Type(u, operand.X))
	case opProject:
		return r.projectValue(r.Type(u, operand.X), name)
	case opLiteral:
		return r.literal(u, x.X, args)
	case opOperator:
		return r.operator(r.Type(u, operand.X), name, u, args)
	case opCollect:
		return r.collected(r.Type(u, x.X), r.Type(u, args[0]))
	case opType:
		return eval.MetaOf(r.Type(u, x.X))
	}
	return eval.Distribute(r.Type(u, x.X), func(t *eval.Type) *eval.Type {
		switch operator {
		case opTry:
			return r.tried(t)
		case opIndex:
			return r.indexed(t, u, args[0])
		case opBorrow, opBorrowMut, opOwned:
			if u.IsPrelude() && t.IsGeneric() { // a type parameter can't hold the mark
				return eval.DeferredOf(operator, eval.Symbol{}, t)
			}
			return marked(t, operator)
		case opHolding:
			return r.holding(t, u, args)
		}
		return r.dereferenced(t, operator == opDerefAny)
	})
}

// projectValue returns an associated type of a value. A loop over a borrowed container borrows its items.
func (r *resolver) projectValue(value *eval.Type, name string) *eval.Type {
	t := r.project(value, name, eval.Symbol{})
	if name == "Item" && isReference(value) && outsideName(value) != "" && !isStandard(value, "Items") && !isStandardKind(value, "Range") &&
		!isStandard(value, "Box") && !isStandardKind(value, "Receiver") {
		return lent(t, value.Text)
	}
	return t
}

// borrowedTwice marks a reference to a reference, as a container of references hands out.
const borrowedTwice = "&&"

// lent is a reference to an item of a standard container.
func lent(item *eval.Type, mark string) *eval.Type {
	if isReference(item) {
		return marked(item, borrowedTwice)
	}
	return marked(item, mark)
}

// followed goes through one reference.
func followed(t *eval.Type) *eval.Type {
	if isReference(t) && t.Text == borrowedTwice {
		return marked(t, opBorrow)
	}
	return marked(t, "")
}

// projected marks what pin-project makes of a struct.
const projected = "projected"

// marked returns an Instance with another Text: a kind of reference, projected, or nothing.
func marked(t *eval.Type, mark string) *eval.Type {
	if t.Kind != eval.Instance || t.Text == mark {
		return t
	}
	with := *t
	with.Text = mark
	return &with
}

func isReference(t *eval.Type) bool {
	return t.Kind == eval.Instance && (t.Text == opBorrow || t.Text == opBorrowMut || t.Text == borrowedTwice)
}

func argument(t *eval.Type, i int) *eval.Type {
	if i < len(t.Args) {
		return t.Args[i]
	}
	return eval.Unknown
}

// isGap reports whether nothing is known of a type.
func isGap(t *eval.Type) bool {
	return t == eval.Unknown || t == eval.Nothing || t.Kind == eval.Deferred && t.Text == opCollect
}

func (r *resolver) hasGaps(t *eval.Type) bool {
	if isGap(t) || isNumberLiteral(t) {
		return true
	}
	if t.Kind != eval.Instance && t.Kind != eval.Tuple || !r.Enter() {
		return false
	}
	defer r.Leave()
	return t.Kind == eval.Instance && len(t.Args) == 0 && len(t.Sym.Decl().TypeParams) > 0 || slices.ContainsFunc(t.Args, r.hasGaps)
}

func (r *resolver) either(u *eval.Unit, alternatives []facts.ExprID) *eval.Type {
	t := eval.Unknown
	for _, id := range alternatives {
		if t = r.filled(t, r.Type(u, id)); !r.hasGaps(t) {
			break
		}
	}
	return t
}

// filled completes t from another view of the same type.
func (r *resolver) filled(t, other *eval.Type) *eval.Type {
	switch {
	case other == eval.Unknown || other == eval.Nothing:
		return t
	case isGap(t) || isNumberLiteral(t):
		return other
	case isGap(other):
		return r.collected(t, other.Args[1])
	case t.Kind != other.Kind || t.Sym != other.Sym || t.Kind != eval.Instance && t.Kind != eval.Tuple || !r.Enter():
		return t
	}
	defer r.Leave()
	args := make([]*eval.Type, max(len(t.Args), len(other.Args)))
	for i := range args {
		args[i] = r.filled(argument(t, i), argument(other, i))
	}
	if t.Kind == eval.Tuple {
		return eval.TupleOf(args...)
	}
	return marked(eval.InstanceOf(t.Sym, args...), t.Text)
}

// collected completes a collection from its items. While the collection is open, the items are kept for later.
func (r *resolver) collected(t, item *eval.Type) *eval.Type {
	switch {
	case t == eval.Unknown || t.Kind == eval.Param:
		return eval.DeferredOf(opCollect, eval.Symbol{}, t, item)
	case t.Kind != eval.Instance || !t.Sym.Unit.IsPrelude() || len(t.Sym.Decl().TypeParams) == 0:
		return t
	case isStandard(t, "Result") || isStandard(t, "Option"):
		inner := eval.Unknown
		if item.Sym == t.Sym {
			inner = argument(item, 0)
		}
		return r.filled(eval.InstanceOf(t.Sym, r.collected(argument(t, 0), inner)), t)
	case isStandardKind(t, "Map"):
		if item.Kind == eval.Tuple {
			return r.filled(t, eval.InstanceOf(t.Sym, item.Args...))
		}
		return t
	}
	return r.filled(t, eval.InstanceOf(t.Sym, item))
}

func (r *resolver) holding(t *eval.Type, u *eval.Unit, values []facts.ExprID) *eval.Type {
	if t.Kind != eval.Instance || !t.Sym.Unit.IsPrelude() || !r.hasGaps(t) {
		return t
	}
	count := 1
	if isStandardKind(t, "Map") {
		count = 2
	}
	if len(values) < count || len(t.Sym.Decl().TypeParams) == 0 || r.deref(t) != nil && !isStandard(t, "Vec") {
		return t
	}
	return r.filled(t, eval.InstanceOf(t.Sym, r.Types(u, values[len(values)-count:])...))
}

func (r *resolver) tried(t *eval.Type) *eval.Type {
	switch {
	case isStandard(t, "Result") || isStandard(t, "Option"):
		return argument(t, 0)
	case isStandard(t, "ControlFlow"):
		return argument(t, 1)
	case isStandard(t, "Poll") && isStandard(argument(t, 0), "Result"):
		return eval.InstanceOf(t.Sym, argument(t.Args[0], 0))
	}
	return eval.Unknown
}

// dereferenced goes through a reference or a standard pointer. Any other type may be a
// reference whose mark the prelude didn't give, so it stays, unless that is ruled out.
func (r *resolver) dereferenced(t *eval.Type, isNoReference bool) *eval.Type {
	if isReference(t) {
		return followed(t)
	}
	if isStandard(t, pointerType) {
		return argument(t, 0)
	}
	isPointer := t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && !isStandard(t, "Vec") && !isStandard(t, "String") && !isStandard(t, arrayType)
	if isPointer || isNoReference {
		if target := r.deref(t); target != nil {
			return target
		}
	}
	return t
}

func (r *resolver) indexed(t *eval.Type, u *eval.Unit, index facts.ExprID) *eval.Type {
	trait := r.standard("Index")
	for step := 0; t != nil && !isGap(t) && step < maxDerefs; step, t = step+1, r.deref(t) {
		if isStandard(t, "str") || isStandard(t, sliceType) && isStandardKind(r.Type(u, index), "Range") {
			return t
		} else if isStandard(t, sliceType) {
			return argument(t, 0)
		} else if isStandard(t, "Vec") || isStandard(t, arrayType) {
			continue
		}
		q := query{name: "index", isMethod: true, trait: eval.InstanceOf(trait), unit: u, args: []facts.ExprID{facts.Unknown, index}}
		if found := r.associated(t, q); len(found) > 0 {
			return r.resultOf(found)
		}
	}
	return eval.Unknown
}

// resultOf returns the result of a method that an operator stands for, if it is only one.
func (r *resolver) resultOf(methods []eval.Meaning) *eval.Type {
	if len(methods) != 1 || len(methods[0].Syms) == 0 {
		return eval.Unknown
	}
	return r.Substitute(r.declared(methods[0].Syms[0]), methods[0].Env)
}

// operator returns the result of the method that an operator stands for. A unary one has no right operand.
func (r *resolver) operator(left *eval.Type, method string, u *eval.Unit, right []facts.ExprID) *eval.Type {
	isArithmetic := slices.Contains([]string{"add", "sub", "mul", "div", "rem"}, method)
	switch {
	case isArithmetic && isNumber(left) && !isNumber(r.Type(u, right[0])) && !isGap(r.Type(u, right[0])):
		return r.scaled(left, method, u, right[0])
	case isNumberLiteral(left) && isArithmetic:
		return marked(r.filled(left, r.Type(u, right[0])), "")
	case isGap(left) || left.Kind == eval.External && isArithmetic:
		return eval.Unknown
	}
	isStandardLeft := left.Kind == eval.Instance && left.Sym.Unit.IsPrelude()
	found := r.associated(left, query{name: method, isMethod: true, unit: u, args: append([]facts.ExprID{facts.Unknown}, right...)})
	// A set of flags keeps its type, though a macro writes its impls.
	if !slices.ContainsFunc(found, isDeclared) && (isStandardLeft || !isArithmetic) {
		return marked(left, "")
	}
	return r.resultOf(found)
}

func isNumber(t *eval.Type) bool { return isNumberLiteral(t) || isPrimitive(outsideName(t)) }

// scaled returns the result of an operator between a number and something else, as in `2.0 * vector`.
// Only an impl of the tree can tell. A literal is of whichever type has one.
func (r *resolver) scaled(number *eval.Type, method string, u *eval.Unit, right facts.ExprID) *eval.Type {
	types := []*eval.Type{number}
	if isNumberLiteral(number) {
		types = nil
		for name := range strings.FieldsSeq("i32 f64 f32 u32 u64 i64 usize isize u8 u16 u128 i8 i16 i128") {
			if t := eval.InstanceOf(r.standard(name)); literalFits(t, number) != no {
				types = append(types, t)
			}
		}
	}
	q := query{name: method, isMethod: true, unit: u, args: []facts.ExprID{facts.Unknown, right}}
	for _, t := range types {
		if found := r.associated(t, q); isOfTree(found) {
			return r.resultOf(found)
		}
	}
	return eval.Unknown
}

// A shape is what has fields: a struct, or a variant with its enum.
type shape struct{ nominal, fields eval.Symbol }

// constructed returns what the path of a literal or a pattern names, or none.
func (r *resolver) constructed(u *eval.Unit, id facts.ExprID) shape {
	if id <= facts.Unknown {
		return shape{}
	}
	for _, m := range r.Meanings(u, id) {
		if len(m.Syms) == 2 && m.Syms[1].Decl().Is(isVariant) {
			return shape{m.Syms[0], m.Syms[1]}
		}
	}
	for _, t := range r.Instance(r.Type(u, id)).Parts() {
		if t.Kind == eval.Instance {
			return shape{t.Sym, t.Sym}
		}
	}
	return shape{nominal: u.Root()} // it is something, but unknown
}

func (r *resolver) fieldOf(owner eval.Symbol, name string) (found *eval.Type) {
	for _, s := range r.Named(owner, name) {
		if s.Decl().Kind == facts.Field {
			if t := r.declared(s); found == nil {
				found = t
			} else {
				found = eval.UnionOf(found, t)
			}
		}
	}
	return found
}

// fieldMeaning evaluates an opField.
func (r *resolver) fieldMeaning(u *eval.Unit, x facts.Expr) []eval.Meaning {
	operand, args := u.Facts.Expr(x.X), u.Facts.Args(x)
	value, of := r.Type(u, operand.X), r.constructed(u, args[0])
	var m eval.Meaning
	m.Type = r.field(value, u.Facts.Text(operand), of, r.Type(u, args[1]).Sym, &m.Syms)
	if of.nominal.Unit != nil && isReference(value) { // a pattern binds through it by reference
		m.Type = marked(m.Type, value.Text)
	}
	return []eval.Meaning{m}
}

// field reads a field of a value or of what it points to, in the shape that a pattern gives, if any.
// It adds the declarations that it finds to declared.
func (r *resolver) field(value *eval.Type, name string, of shape, from eval.Symbol, declared *[]eval.Symbol) *eval.Type {
	if !r.Enter() {
		return eval.Unknown
	}
	defer r.Leave()
	for step, t := 0, value; t != nil && !isGap(t) && step < maxDerefs; step, t = step+1, r.deref(t) {
		owner := t.Sym
		switch {
		case t.Kind == eval.Union:
			return eval.Distribute(t, func(part *eval.Type) *eval.Type { return r.field(part, name, of, from, declared) })
		case t.Kind == eval.Tuple:
			if i, err := strconv.Atoi(name); err == nil {
				return argument(t, i)
			}
			return eval.Unknown
		case t.Kind != eval.Instance || of.nominal.Unit != nil && of.nominal != t.Sym:
			continue
		case of.fields.Unit != nil:
			owner = of.fields
		}
		if found := r.fieldOf(owner, name); found != nil {
			if of.nominal.Unit == nil && !r.isAccessible(r.Named(owner, name)[0], from) {
				continue
			}
			*declared = append(*declared, r.Named(owner, name)...)
			if t.Text == projected && r.Named(owner, name)[0].Decl().Is(isPinned) {
				found = eval.InstanceOf(r.standard("Pin"), found)
			}
			return r.Substitute(found, r.EnvOf(t, nil))
		}
	}
	if of.fields.Unit != nil {
		if found := r.fieldOf(of.fields, name); found != nil {
			*declared = append(*declared, r.Named(of.fields, name)...)
			return r.Substitute(found, r.EnvOf(eval.InstanceOf(of.nominal), nil))
		}
	}
	return eval.Unknown
}

// literal returns the type of Name { fields }, with the type arguments that the fields give.
func (r *resolver) literal(u *eval.Unit, named facts.ExprID, fields []facts.ExprID) *eval.Type {
	of := r.constructed(u, named)
	t := r.Instance(r.Type(u, named))
	if of.fields.Unit == nil {
		return t
	}
	if t.Kind != eval.Instance || t.Sym != of.nominal {
		t = eval.InstanceOf(of.nominal)
	}
	if !r.hasGaps(t) {
		return t
	}
	in := instantiation{params: r.TypeParams(of.nominal)}
	in.args = make([]*eval.Type, len(in.params))
	for _, id := range fields {
		x := u.Facts.Expr(id)
		if pattern := r.fieldOf(of.fields, u.Facts.Text(x)); pattern != nil && pattern.IsGeneric() {
			r.unify(in, pattern, r.Type(u, x.X))
		}
	}
	for i, arg := range in.args {
		if arg == nil {
			in.args[i] = eval.Unknown
		}
	}
	return r.filled(t, eval.InstanceOf(of.nominal, in.args...))
}
