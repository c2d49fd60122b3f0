package bash

import (
	"path"
	"slices"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits { return eval.Traits{} }

var prelude = sync.OnceValue(func() *eval.Unit { return eval.NewPrelude(facts.NewBuilder().Finish(), rules{}) })

func (rules) Prelude() *eval.Unit { return prelude() }

// Scripts, and the "source" commands that may lead to them, go by base name.
func scripts() eval.Space { return eval.SpaceOf("bash", "scripts") }
func sources() eval.Space { return eval.SpaceOf("bash", "sources") }

func everyFunction() eval.Space { return eval.SpaceOf("bash", "functions") }

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	offers.Symbol(scripts(), path.Base(u.Path), facts.Root)
	for i := range u.Facts.Decls {
		switch d, id := &u.Facts.Decls[i], facts.DeclID(i); d.Kind {
		case facts.Function:
			offers.Symbol(everyFunction(), d.Name, id)
		case facts.Field:
			offers.Symbol(sources(), path.Base(u.Facts.Text(u.Facts.Expr(d.Type))), id)
		}
	}
}

// ownFunctions returns those of the evaluator's file, which are global however they are nested.
func ownFunctions(e *eval.Evaluator) map[string][]eval.Symbol {
	return eval.Remember(e, e.Own(), func() map[string][]eval.Symbol {
		byName := map[string][]eval.Symbol{}
		for i := range e.Own().Facts.Decls {
			if s := (eval.Symbol{Unit: e.Own(), ID: facts.DeclID(i)}); s.Decl().Kind == facts.Function {
				byName[s.Decl().Name] = append(byName[s.Decl().Name], s)
			}
		}
		return byName
	})
}

// Name is asked only about the evaluator's own file, as no function has a value.
func (rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	own := ownFunctions(e)[name]
	if len(own) > 0 && mode&beforeOwn == 0 && (mode&beforeSourced != 0 || !own[len(own)-1].Decl().Is(beforeSource)) {
		return e.Follow(own, nil, 0)
	}
	defined := e.Offered(everyFunction(), name)
	if mode != 0 {
		defined = slices.DeleteFunc(slices.Clone(defined), func(s eval.Symbol) bool {
			return s.Unit == from || mode&beforeSourced != 0 && loadedBy(e, from)[s.Unit] != notLoaded
		})
	}
	if len(defined) == 0 {
		return eval.Just(eval.Outside)
	}
	if found := seenFrom(e, loadedBy(e, from), defined); len(found) > 0 {
		return found
	}
	if found := seenFrom(e, loadedBeside(e), defined); len(found) > 0 {
		return found
	}
	if isBuiltin(name) {
		return eval.Just(eval.Outside)
	}
	return eval.Just(eval.Unknown)
}

// seenFrom returns the definitions in the loaded files that no other replaces.
func seenFrom(e *eval.Evaluator, files loaded, defined []eval.Symbol) []eval.Meaning {
	seen := slices.DeleteFunc(slices.Clone(defined), func(s eval.Symbol) bool { return files[s.Unit] == notLoaded })
	replaced := map[*eval.Unit]bool{}
	for _, later := range seen[:min(len(seen), maxRivals)] {
		if len(seen) == 1 || later.Decl().Is(beforeSource) || replaced[later.Unit] {
			continue
		}
		earlier := loadedBy(e, later.Unit)
		for _, s := range seen {
			replaced[s.Unit] = replaced[s.Unit] || s.Unit != later.Unit && earlier[s.Unit] != notLoaded
		}
	}
	seen = slices.DeleteFunc(seen, func(s eval.Symbol) bool { return replaced[s.Unit] })
	found := e.Follow(seen, nil, 0)
	if len(seen) == 1 && files[seen[0].Unit] == likelyLoaded {
		found = append(found, eval.Meaning{Type: eval.Unknown})
	}
	return found
}

// maxRivals bounds the comparison of each definition of a name with every other.
const maxRivals = 100

// isBuiltin reports whether a name is one of the shell's own commands, which a
// function replaces only in the scripts that load it.
func isBuiltin(name string) bool {
	switch name {
	case "alias", "builtin", "cd", "command", "echo", "eval", "exec", "exit", "false", "getopts", "hash", "kill", "mapfile",
		"popd", "printf", "pushd", "pwd", "read", "set", "shopt", "test", "trap", "true", "type", "ulimit", "umask", "wait":
		return true
	}
	return false
}

func (rules) ModuleMember(*eval.Evaluator, *eval.Type, string, facts.Mode) []eval.Meaning { return nil }

var _ eval.Doubts = rules{}

// MissingName can't rule out a program of the name.
func (rules) MissingName(*eval.Evaluator, *eval.Unit, string, facts.Mode) eval.Outcome {
	return eval.Undeclared
}

func (rules) MissingMember(*eval.Evaluator, *eval.Type, string, facts.Mode) eval.Outcome {
	return eval.Unfollowed
}
