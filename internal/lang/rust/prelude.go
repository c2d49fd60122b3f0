package rust

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

//go:embed prelude.txt
var preludeSource string

type offerKey struct {
	space eval.Space
	name  string
}

type prelude struct {
	unit    *eval.Unit
	offered map[offerKey][]eval.Symbol
}

var loadPrelude = sync.OnceValue(func() prelude {
	p := prelude{eval.NewPrelude(extract(withLikes(preludeSource)), rules{}), map[offerKey][]eval.Symbol{}}
	offerItems(p.unit.Facts, func(space eval.Space, name string, id facts.DeclID) {
		key := offerKey{space, name}
		p.offered[key] = append(p.offered[key], eval.Symbol{Unit: p.unit, ID: id})
	})
	return p
})

// withLikes repeats the paragraphs that ask for it, under other names.
func withLikes(source string) []byte {
	text := []byte(source)
	for paragraph := range strings.SplitSeq(source, "\n\n") {
		if rest, ok := strings.CutPrefix(paragraph, "// Likewise for "); ok {
			heading, body, _ := strings.Cut(rest, "\n")
			model, likes, _ := strings.Cut(heading, ":")
			for like := range strings.FieldsSeq(likes) {
				text = append(text, strings.ReplaceAll(body, model, like)+"\n"...)
			}
		}
	}
	return text
}

func (rules) Prelude() *eval.Unit { return loadPrelude().unit }

// standard returns a top-level declaration of the prelude.
func (r *resolver) standard(name string) eval.Symbol {
	return r.Named(loadPrelude().unit.Root(), name)[0]
}

// isStandardKind reports whether t is of a family, such as the ranges or the maps.
func isStandardKind(t *eval.Type, family string) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && strings.Contains(t.Sym.Decl().Name, family)
}

func isStandard(t *eval.Type, name string) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && t.Sym.Decl().Name == name
}

// implicit returns the names that every module has without an import.
func (r *resolver) implicit(name string, mode facts.Mode) []eval.Meaning {
	switch name {
	case "Some", "None":
		return r.variant(r.standard("Option"), name)
	case "Ok", "Err":
		return r.variant(r.standard("Result"), name)
	}
	if !isImplicit(name) {
		return nil
	}
	return r.outsideMember(outsideCrate("std"), name, mode)
}

func isImplicit(name string) bool {
	switch name {
	case "Option", "Result", "Box", "Vec", "String", "Clone", "Copy", "Send", "Sync", "Sized", "Unpin", "Drop",
		"Fn", "FnMut", "FnOnce", "Default", "From", "Into", "TryFrom", "TryInto", "AsRef", "AsMut", "ToString", "ToOwned",
		"Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator", "Extend", "FromIterator",
		"PartialEq", "Eq", "PartialOrd", "Ord", "Future", "IntoFuture", "drop", "size_of", "size_of_val", "align_of":
		return true
	}
	return isPrimitive(name)
}

// outsideMember is a name in a module outside the tree.
func (r *resolver) outsideMember(module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	if found := r.knownOutside(module, name, mode&amongTypes); len(found) > 0 {
		return found
	}
	if mode&facts.AsQualifier != 0 {
		return eval.Just(eval.NamedModule(name, module.Node))
	} else if mode&facts.AsType != 0 {
		return eval.Just(eval.OutsideType(name))
	}
	return eval.Just(eval.Outside)
}

// knownOutside looks in the prelude. Each crate is flat there, but for the modules
// whose names clash. Any but the standard library is a module in `crates`.
func (r *resolver) knownOutside(module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	s, root := search{resolver: r, name: name, mode: mode}, loadPrelude().unit.Root()
	scopes := r.Named(r.standard("crates"), crateName(module.Node.Name))
	if isStandardCrate(module.Node.Name) {
		scopes = append(r.Named(root, module.Text+"_"), root)
	} else if len(scopes) > 0 {
		scopes = append(r.Named(scopes[0], module.Text+"_"), scopes...)
	}
	if mode&facts.AsQualifier != 0 && !isCapitalized(name) && (!isPrimitive(name) || module.Text != "primitive" && module.Text != "") {
		return nil
	}
	for _, scope := range scopes {
		if found := s.declaredIn(scope); len(found) > 0 {
			return found
		}
	}
	if name == "Result" && mode != 0 { // a crate's own Result is the standard one, with its own error
		return s.declaredIn(root)
	}
	return nil
}
