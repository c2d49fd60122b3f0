package bash

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// rulePathEnding is the evidence for an import of which only the end of the path is known.
const rulePathEnding = "path_ending"

// Module looks for a searched path in the folders around the script, nearest
// first, and then takes the only script whose path ends so.
func (rules) Module(e *eval.Evaluator, from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	if mode == besideMain {
		if found := besideSourcers(e, from, specifier); len(found) == 1 {
			return eval.FileModule(found[0])
		} else if len(found) > 1 {
			return eval.Unknown
		}
	}
	for folder := path.Dir(from.Path); ; folder = path.Dir(folder) {
		if u := e.File(path.Join(folder, specifier)); u != nil && u.Language == from.Language && u != from {
			return eval.FileModule(u)
		} else if mode != searched {
			return eval.Unknown
		} else if folder == "." {
			break
		}
	}
	var ending []*eval.Unit
	for _, s := range e.Offered(scripts(), path.Base(specifier)) {
		if s.Unit != from && strings.HasSuffix(s.Unit.Path, path.Clean("/"+specifier)) {
			ending = append(ending, s.Unit)
		}
	}
	if len(ending) != 1 {
		return eval.Unknown
	}
	return eval.FileModule(ending[0])
}

// besideSourcers returns what a path from $0 leads to when the scripts that source a file run.
func besideSourcers(e *eval.Evaluator, from *eval.Unit, specifier string) (found []*eval.Unit) {
	for _, script := range sourcersOf(e, from) {
		u := e.File(path.Join(path.Dir(script.Path), specifier))
		if u != nil && u.Language == from.Language && u != from && !slices.Contains(found, u) && len(sourcersOf(e, script)) == 0 {
			found = append(found, u)
		}
	}
	return found
}

// sourcedBy returns the file that a source field leads to, or nil.
func sourcedBy(e *eval.Evaluator, field eval.Symbol) (*eval.Unit, certainty) {
	module := field.Decl().Type
	if field.Unit.Facts.Expr(module).Mode == searched {
		return e.Type(field.Unit, module).Sym.Unit, likelyLoaded
	}
	return e.Type(field.Unit, module).Sym.Unit, surelyLoaded
}

type certainty uint8

const (
	notLoaded certainty = iota
	likelyLoaded
	surelyLoaded
)

// loaded says which files have run in a shell.
type loaded map[*eval.Unit]certainty

func (files loaded) add(e *eval.Evaluator, u *eval.Unit, how certainty) {
	if u == nil || files[u] >= how || !e.Enter() {
		return
	}
	defer e.Leave()
	files[u] = how
	for _, field := range e.Named(u.Root(), sourceField) {
		sourced, link := sourcedBy(e, field)
		files.add(e, sourced, min(how, link))
	}
}

// loadedBy returns a file and all that it sources.
func loadedBy(e *eval.Evaluator, u *eval.Unit) loaded {
	return eval.Remember(e, u, func() loaded {
		files := loaded{}
		files.add(e, u, surelyLoaded)
		return files
	})
}

// loadedBeside returns what the scripts that source the evaluator's file load,
// since a library seldom sources what it needs.
func loadedBeside(e *eval.Evaluator) loaded {
	return *eval.Local(e, func(files *loaded) {
		*files = loaded{}
		for _, script := range sourcersOf(e, e.Own()) {
			files.add(e, script, likelyLoaded)
		}
	})
}

// sourcersOf returns the scripts that source a file, directly or not. Tests count only for tests, as they have mocks.
func sourcersOf(e *eval.Evaluator, u *eval.Unit) []*eval.Unit {
	return eval.Remember(e, u, func() []*eval.Unit {
		found, isFound := []*eval.Unit{u}, map[*eval.Unit]bool{u: true}
		for i := 0; i < len(found); i++ {
			for _, field := range e.Offered(sources(), path.Base(found[i].Path)) {
				if isFound[field.Unit] || isTest(field.Unit.Path) && !isTest(u.Path) {
					continue
				}
				if sourced, _ := sourcedBy(e, field); sourced == found[i] {
					isFound[field.Unit], found = true, append(found, field.Unit)
				}
			}
		}
		return found[1:]
	})
}

// Finish links the searched paths, which have no reference because they are not certain.
func (rules) Finish(e *eval.Evaluator) {
	own := e.Own().Root()
	for _, field := range e.Named(own, sourceField) {
		if sourced, how := sourcedBy(e, field); sourced != nil && how == likelyLoaded {
			e.Link(graphdoc.Link{
				Source: own.NodeID(), Target: sourced.Root().NodeID(), Relation: graphdoc.Imports,
				Confidence: graphdoc.Inferred, Rule: rulePathEnding,
			}, int(field.Decl().Line))
		}
	}
}
