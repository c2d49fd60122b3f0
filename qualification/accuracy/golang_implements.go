package accuracy

import (
	"cmp"
	"go/types"
	"path"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// collectType keeps concrete types, and the interfaces that say something by
// methods alone: not empty ones or constraints.
func (c *goChecker) collectType(object types.Object) {
	if object == nil || object.Name() == "_" {
		return
	}
	named, ok := object.Type().(*types.Named)
	if !ok || named.Obj() != object {
		return
	}
	methods, isInterface := named.Underlying().(*types.Interface)
	if !isInterface {
		c.concrete = append(c.concrete, named)
	} else if methods.NumMethods() > 0 && methods.IsMethodSet() {
		c.interfaces = append(c.interfaces, named)
	}
}

// checkImplements pairs each concrete type with the interfaces that it, or a
// pointer to it, satisfies. The tests of two folders are never in one program.
func (c *goChecker) checkImplements() {
	byFirstMethod := map[string][]*types.Named{}
	for _, named := range c.interfaces {
		id := named.Underlying().(*types.Interface).Method(0).Id()
		byFirstMethod[id] = append(byFirstMethod[id], named)
	}
	for _, named := range c.concrete {
		from, _ := c.place(named.Obj())
		methods := types.NewMethodSet(types.NewPointer(withOwnParameters(named)))
		for method := range methods.Methods() {
			for _, candidate := range byFirstMethod[method.Obj().Id()] {
				to, _ := c.place(candidate.Obj())
				if strings.HasSuffix(from.File, "_test.go") && strings.HasSuffix(to.File, "_test.go") && path.Dir(from.File) != path.Dir(to.File) {
					continue
				}
				if cause, ok := c.satisfiesInstance(methods, candidate); ok {
					c.records = append(c.records, record{
						Kind: graphdoc.Implements, File: from.File, Line: from.Line, From: from, To: []place{to}, Cause: cause,
					})
				}
			}
		}
	}
}

// withOwnParameters gives all the methods of a generic type the same type parameters.
func withOwnParameters(named *types.Named) types.Type {
	var own []types.Type
	for parameter := range named.TypeParams().TypeParams() {
		own = append(own, parameter)
	}
	if len(own) == 0 {
		return named
	}
	instance, _ := types.Instantiate(nil, named, own, false) // only validation fails
	return instance
}

// satisfiesInstance lets identical choose the type arguments of a generic
// interface, and then holds them to their constraints.
func (c *goChecker) satisfiesInstance(methods *types.MethodSet, wanted *types.Named) (cause string, ok bool) {
	c.inferred = map[*types.TypeParam]types.Type{}
	for parameter := range wanted.TypeParams().TypeParams() {
		c.inferred[parameter] = nil
	}
	if cause, ok = c.satisfies(methods, wanted.Underlying().(*types.Interface)); !ok || len(c.inferred) == 0 {
		return cause, ok
	}
	var arguments []types.Type
	for parameter := range wanted.TypeParams().TypeParams() {
		arguments = append(arguments, cmp.Or[types.Type](c.inferred[parameter], parameter))
	}
	_, err := types.Instantiate(nil, wanted, arguments, true)
	return cause + ", generic interface", err == nil
}

func (c *goChecker) satisfies(methods *types.MethodSet, wanted *types.Interface) (cause string, ok bool) {
	cause = "own methods"
	for want := range wanted.Methods() {
		have := methods.Lookup(want.Pkg(), want.Name())
		if have == nil || !c.identical(have.Type(), want.Type()) {
			return "", false
		}
		if _, inside := c.place(have.Obj()); !inside {
			cause = "methods promoted from outside the tree"
		} else if len(have.Index()) > 1 && cause == "own methods" {
			cause = "promoted methods"
		}
	}
	for want := range wanted.Methods() {
		if _, inside := c.place(want); !inside {
			return cause + ", interface embeds an outside one", true
		}
	}
	return cause, true
}

// identical is types.Identical, except that a defined type is known by its
// position: go/packages checks a package again for its tests and for each
// module, and the copies' types would differ.
func (c *goChecker) identical(a, b types.Type) bool {
	a, b = types.Unalias(a), types.Unalias(b)
	if parameter, ok := b.(*types.TypeParam); ok {
		if argument, open := c.inferred[parameter]; argument != nil {
			b = argument
		} else if open {
			c.inferred[parameter], b = a, a
		}
	}
	if types.Identical(a, b) {
		return true
	}
	switch a := a.(type) {
	case *types.Named:
		b, ok := b.(*types.Named)
		if !ok || a.Obj().Id() != b.Obj().Id() || c.positions.PositionFor(a.Obj().Pos(), false) != c.positions.PositionFor(b.Obj().Pos(), false) {
			return false
		}
		return c.allIdentical(a.TypeArgs().Len(), b.TypeArgs().Len(), a.TypeArgs().At, b.TypeArgs().At)
	case *types.Signature:
		b, ok := b.(*types.Signature)
		return ok && a.Variadic() == b.Variadic() && c.identical(a.Params(), b.Params()) && c.identical(a.Results(), b.Results())
	case *types.Tuple:
		b, ok := b.(*types.Tuple)
		return ok && c.allIdentical(a.Len(), b.Len(), func(i int) types.Type { return a.At(i).Type() }, func(i int) types.Type { return b.At(i).Type() })
	case *types.Pointer:
		b, ok := b.(*types.Pointer)
		return ok && c.identical(a.Elem(), b.Elem())
	case *types.Slice:
		b, ok := b.(*types.Slice)
		return ok && c.identical(a.Elem(), b.Elem())
	case *types.Array:
		b, ok := b.(*types.Array)
		return ok && a.Len() == b.Len() && c.identical(a.Elem(), b.Elem())
	case *types.Chan:
		b, ok := b.(*types.Chan)
		return ok && a.Dir() == b.Dir() && c.identical(a.Elem(), b.Elem())
	case *types.Map:
		b, ok := b.(*types.Map)
		return ok && c.identical(a.Key(), b.Key()) && c.identical(a.Elem(), b.Elem())
	}
	return false
}

func (c *goChecker) allIdentical(countA, countB int, a, b func(int) types.Type) bool {
	for i := range min(countA, countB) {
		if !c.identical(a(i), b(i)) {
			return false
		}
	}
	return countA == countB
}
