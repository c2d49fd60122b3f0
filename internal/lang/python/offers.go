package python

// This file lets a file find what another one says about it, as a subclass does about its base.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// offersName is the namespace whose fields hold what a file offers, each named by its key.
const offersName = "<offers>"

// The keys of offers. A name follows each.
const (
	keyAccessor = "accessor " // a relation and its class, by the name of its reverse
	keyApp      = "app "      // a Django app's configuration, by its label
	keyClass    = "class "    // a top-level class with bases, by its name in lower case
	keyHandler  = "handler "  // a signal, its handler and its sender, by the handler's name
	keyProtocol = "protocol " // a Protocol, by the name of each of its methods
	keySubclass = "subclass " // a class, by the name of each of its bases
	keyUser     = "user"      // Django's AUTH_USER_MODEL
)

// maxOfferers is the most files that are read for one key. The nearest are taken.
const maxOfferers = 400

func offersSpace() eval.Space { return eval.SpaceOf("python offers") }

func (e *extractor) offer(key string, value expr) {
	if e.offers == facts.Root {
		e.offers = e.Declare(facts.Decl{Name: offersName, Kind: facts.Namespace})
	}
	e.Declare(facts.Decl{Name: key, Kind: facts.Field, Parent: e.offers, Value: value})
}

func offerDeclarations(u *eval.Unit, offers *eval.Offers) {
	file := u.Facts
	for _, namespace := range file.Named(facts.Root, facts.Hash(offersName)) {
		for _, id := range file.Children(namespace) {
			offers.Symbol(offersSpace(), file.Decls[id].Name, id)
		}
	}
	for i := range file.Decls {
		d, id := &file.Decls[i], facts.DeclID(i)
		if d.Kind != facts.Class || len(d.Bases) == 0 {
			continue
		}
		if d.Parent == facts.Root {
			offers.Symbol(offersSpace(), keyClass+strings.ToLower(d.Name), id)
		}
		for _, base := range d.Bases {
			if name := declaredName(file, file.Expr(base).X); name != "" {
				offers.Symbol(offersSpace(), keySubclass+name, id)
			}
		}
	}
}

// declaredName returns the name under which what an expression names was declared, as far as its file shows.
func declaredName(file *facts.File, id expr) string {
	x := file.Expr(id)
	switch x.Op {
	case facts.OpMember:
		return file.Text(x)
	case facts.OpName:
		if bound := file.Named(facts.Root, facts.Hash(file.Text(x))); len(bound) > 0 {
			return originalName(file, bound[0])
		}
		return file.Text(x)
	case facts.OpDeclared:
		return originalName(file, x.Decl())
	}
	return ""
}

func originalName(file *facts.File, id facts.DeclID) string {
	d := &file.Decls[id]
	if target := file.Expr(d.Type); d.Kind == facts.Alias && target.Op == facts.OpMember {
		return file.Text(target)
	}
	return d.Name
}

// offered returns what files offer under a key. What a test offers concerns only tests.
func offered(e *eval.Evaluator, key string, to *eval.Unit) []eval.Symbol {
	var files []string
	for _, file := range eval.Around(e.Offerers(offersSpace(), key), to.Path, maxOfferers) {
		if len(files) < maxOfferers && (!isTest(file) || isTest(to.Path)) {
			files = append(files, file)
		}
	}
	return e.OfferedBy(files, offersSpace(), key)
}

// offeredValue returns the type of what extractor.offer was given.
func offeredValue(e *eval.Evaluator, offer eval.Symbol) *eval.Type {
	value, _ := e.Inferred(offer)
	return e.Type(offer.Unit, value)
}

// inTree reports whether a lookup found a declaration of the tree.
func inTree(found []eval.Meaning) bool {
	return len(found) > 0 && len(found[0].Syms) > 0 && !found[0].Syms[0].Unit.IsPrelude()
}
