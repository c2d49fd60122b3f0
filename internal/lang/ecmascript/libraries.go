package ecmascript

// This file loads the descriptions of npm packages. Each holds a `declare module` block for every entry of its package.

import (
	"embed"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

//go:embed libraries
var libraryFiles embed.FS

var libraries = &eval.Libraries{
	Files: libraryFiles, Rules: rules{},
	Extract: func(source []byte) *facts.File { return lower.Extract(source, parse.TypeScript) },
	Name:    func(library string) *eval.OutsideName { return eval.NameIn("npm", library, "") },
}

// packageOf returns the package that a bare specifier starts with.
func packageOf(specifier string) string {
	first, rest, _ := strings.Cut(specifier, "/")
	if !strings.HasPrefix(first, "@") {
		return first
	}
	second, _, _ := strings.Cut(rest, "/")
	return first + "/" + second
}

// described returns the block that describes an outside module, if there is one.
func (c *checker) described(specifier string) []eval.Symbol {
	library := libraries.Unit(packageOf(specifier))
	if library == nil {
		return nil
	}
	return c.Named(library.Root(), lower.ModulePrefix+specifier)
}

// globalReact is the namespace that React's types declare for files that don't import it.
func globalReact() *eval.Type {
	outside := eval.ExternalPackage("npm", "react")
	return eval.NamedModule("react", outside.Node).Named(outside.Outside)
}

// isOfLibrary reports whether t is a value of a library's class or interface, most of whose members are not described.
func isOfLibrary(t *eval.Type) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.Library() != "" && t.Sym.Decl().Name != ""
}

func isPiniaStore(t *eval.Type) bool {
	return isBuiltin(t, "Store") && t.Sym.Unit.Library() == "pinia" && len(t.Args) == 4
}

// storeMember finds an action, a getter or a part of the state of a Pinia store. A mapped type
// could give their types, but would lose their declarations.
func (c *checker) storeMember(store *eval.Type, name string) []eval.Meaning {
	state, getters, actions := store.Args[1], store.Args[2], store.Args[3]
	var unseen []eval.Meaning
	for _, part := range []struct {
		members *eval.Type
		read    func(*eval.Type) *eval.Type
	}{{actions, nil}, {getters, c.resultOf}, {state, unref}} {
		found := slices.Clone(c.Member(part.members, name, 0))
		if !isDeclared(found) {
			unseen = append(unseen, found...)
			continue
		}
		for i := 0; part.read != nil && i < len(found); i++ {
			found[i].Type = part.read(c.TypeOf(found[i : i+1]))
		}
		return found
	}
	return unseen
}
