package rust

// This file orders the methods of one name by how they take self. The compiler tries the
// receiver as it is, then borrowed, then borrowed mutably. An inherent method comes before
// a trait's only where both take self in the same way.

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A selfForm is opBorrow, opBorrowMut or byValue. It is empty for any other, such as Pin<&mut Self>.
type selfForm string

const byValue = "self"

// formsFor returns the order in which they are tried on a receiver.
func formsFor(receiver *eval.Type) []selfForm {
	switch {
	case !isReference(receiver):
		return []selfForm{byValue, opBorrow, opBorrowMut}
	case receiver.Text == opBorrowMut:
		return []selfForm{opBorrowMut, byValue, opBorrow}
	}
	return []selfForm{opBorrow, byValue, opBorrowMut}
}

// formOf knows only the tree's methods, since the prelude writes no reference to self.
func formOf(method eval.Symbol) selfForm {
	d, file := method.Decl(), method.Unit.Facts
	if method.Unit.IsPrelude() || !d.Is(takesSelf) {
		return ""
	}
	self := file.Expr(d.Params[0].Type)
	isBorrowed := func(x facts.Expr) bool {
		return x.Op == facts.OpCustom && (file.Text(x) == opBorrow || file.Text(x) == opBorrowMut)
	}
	switch {
	case isBorrowed(self) && !isBorrowed(file.Expr(self.X)):
		return selfForm(file.Text(self))
	case d.Is(borrowsSelf):
		return ""
	}
	return byValue
}

//go:embed own_methods.txt
var ownMethodsSource string

// ownMethods holds the methods of standard types, by type and then by name.
var ownMethods = sync.OnceValue(func() map[string]map[string]selfForm {
	types := map[string]map[string]selfForm{}
	for line := range strings.Lines(strings.ReplaceAll(ownMethodsSource, "\n ", " ")) {
		words := strings.Fields(line)
		if words[0] == "#" {
			continue
		}
		if types[words[0]] == nil {
			types[words[0]] = map[string]selfForm{}
		}
		for _, name := range words[2:] {
			types[words[0]][name] = selfForm(words[1])
		}
	}
	return types
})

// outsideName returns the name of a type from outside the tree, or "".
func outsideName(t *eval.Type) string {
	switch {
	case t.Kind == eval.External:
		return t.Text
	case t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && !isTrait(t):
		return t.Sym.Decl().Name
	}
	return ""
}

// ownForm says how a standard type's own method takes self. It is empty where the type has none of the name.
func ownForm(t *eval.Type, method string) selfForm {
	name := outsideName(t)
	if form := ownMethods()[name][method]; form != "" || !isPrimitive(name) {
		return form
	}
	family := map[byte]string{'i': "signed", 'u': "unsigned", 'f': "f64"}[name[0]]
	return ownMethods()[family][method]
}

func isOfTree(found []eval.Meaning) bool {
	return len(found) > 0 && isDeclared(found[0]) && !found[0].Syms[0].Unit.IsPrelude()
}

// methodOf returns the method that a type has without a Deref.
func (r *resolver) methodOf(t *eval.Type, q query) []eval.Meaning {
	found, own, forms := r.associated(t, q), ownForm(t, q.name), formsFor(t)
	form := own
	if isOfTree(found) {
		form = formOf(found[0].Syms[0])
	}
	for _, earlier := range forms[:max(slices.Index(forms, form), 0)] {
		if earlier == own {
			break
		}
		q.form = earlier
		if sooner := r.associated(t, q); isOfTree(sooner) && isDeclared(sooner[len(sooner)-1]) {
			return sooner
		}
	}
	switch {
	case !isOfTree(found):
		return found
	case own != "" && (form == "" || slices.Index(forms, own) <= slices.Index(forms, form)):
		return eval.Just(eval.Outside)
	case t.Kind == eval.External && ownMethods()[t.Text] == nil && isDeclared(found[len(found)-1]):
		// Another crate's type may have the method itself. An alternative that names nothing makes the link INFERRED.
		return append(slices.Clip(found), eval.Meaning{Type: r.TypeOf(found[:1])})
	}
	return found
}

// throughBox returns what a call on a Box means, given the method of its content. A Box implements some
// standard traits itself, so the call goes to the library, though its result is that of the method.
func (r *resolver) throughBox(found []eval.Meaning) []eval.Meaning {
	if !isOfTree(found) {
		return found
	}
	trait := r.traitOf(r.Parent(found[0].Syms[0]))
	if trait == nil {
		return found
	}
	switch name, _ := outsideTraitName(trait); name {
	case "Iterator", "DoubleEndedIterator", "ExactSizeIterator", "Read", "BufRead", "Write", "Seek", "Hasher":
		return []eval.Meaning{{Syms: r.Named(r.standard("Deref"), "deref"), Type: r.TypeOf(found[:1])}}
	}
	return found
}
