package cfamily

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits { return eval.Traits{PicksOverloads: true, CallMember: "operator()"} }

func isHeader(u *eval.Unit) bool { return strings.Contains(u.Facts.Traits, headerTrait) }

func isCPP(u *eval.Unit) bool { return strings.Contains(u.Facts.Traits, cppTrait) }

// namesIn holds what a namespace declares. What no other file can use without including a
// source file is kept under that file's path, and all else under everyFile.
func namesIn(namespace, file string) eval.Space { return eval.SpaceOf("c/names", namespace, file) }

func macrosIn(file string) eval.Space { return eval.SpaceOf("c/macros", file) }

const everyFile = ""

// qualifiedBy holds the definitions whose last qualifier is a name.
func qualifiedBy(name string) eval.Space { return eval.SpaceOf("c/qualified", name) }

// These are tagged: a namespace with its own name, and the others with paths.
func namespaceAt(path string) eval.Space   { return eval.SpaceOf("c/namespace", path) }
func openedByMacro(name string) eval.Space { return eval.SpaceOf("c/opened", name) }
func filesNamed(base string) eval.Space    { return eval.SpaceOf("c/files", base) }
func includersOf(base string) eval.Space   { return eval.SpaceOf("c/includers", base) }

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	offers.Tag(filesNamed(path.Base(u.Path)), u.Path)
	if isTab(u) {
		offerTab(u, offers)
	}
	private := u.Path
	if isHeader(u) {
		private = everyFile
	}
	ownNames := private // a module shares its names, but not its macros
	if isImportable(u) {
		offers.Tag(unitsOf(u.Facts.Package), u.Path)
		ownNames = everyFile
	}
	for _, directive := range u.Root().Decl().Params {
		if isInclude(directive.Name) {
			offers.Tag(includersOf(path.Base(directive.Name[1:])), u.Path)
		}
	}
	namespaces := map[facts.DeclID]string{facts.Root: ""}
	for i := 1; i < len(u.Facts.Decls); i++ {
		d, id := &u.Facts.Decls[i], facts.DeclID(i)
		namespace, ok := namespaces[d.Parent]
		if !ok || d.Kind == facts.TypeParam {
			continue
		}
		switch qualifier, _ := readContext(u, d.Context); {
		case d.Is(isMacro):
			offers.Symbol(macrosIn(private), d.Name, id)
			for _, opened := range namespacesIn(textOf(u, d.Type)) {
				offers.Tag(openedByMacro(opened), opened)
			}
		case d.Kind == facts.Namespace:
			namespaces[id] = join(namespace, d.Name)
			offers.Tag(namespaceAt(namespaces[id]), d.Name)
		case qualifier != "":
			offers.Symbol(qualifiedBy(lastPart(qualifier)), d.Name, id)
		case d.Is(fileLocal):
			offers.Symbol(namesIn(namespace, private), d.Name, id)
		case d.Is(declaresOnly) || d.Kind == facts.Alias || d.Kind == facts.Type || u.Facts.Decls[d.Parent].Kind == facts.Enum:
			offers.Symbol(namesIn(namespace, ownNames), d.Name, id)
		default:
			offers.Symbol(namesIn(namespace, everyFile), d.Name, id)
		}
		if d.Kind == facts.Function && isMacroMade(d.Name) {
			offers.Symbol(namedByMacroIn(u.Path), "", id)
		}
		if d.Kind == facts.Enum && !d.Is(isScoped) {
			namespaces[id] = namespace
		}
	}
}

// namespacesIn returns those that the body of a macro leaves open.
func namespacesIn(body string) (names []string) {
	if strings.Contains(body, "namespace ") && !strings.Contains(body, "}") {
		for _, rest := range strings.Split(body, "namespace ")[1:] {
			if name, _, ok := strings.Cut(rest, " {"); ok && name != "std" {
				names = append(names, name)
			}
		}
	}
	return names
}

func outerPart(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, lastPart(path)), "::")
}

func lastPart(path string) string { return path[strings.LastIndexByte(path, ':')+1:] }

func textOf(u *eval.Unit, id facts.ExprID) string { return u.Facts.Text(u.Facts.Expr(id)) }

func readContext(u *eval.Unit, id facts.ExprID) (qualifier string, section int) {
	if x := u.Facts.Expr(id); x.Op == facts.OpPick {
		return textOf(u, x.X), x.Index()
	}
	return "", 0
}

// contextOf returns the qualifier that a declaration is written with, and its section of the file.
func contextOf(e *eval.Evaluator, s eval.Symbol) (qualifier string, section int) {
	_, context := e.Inferred(s)
	return readContext(s.Unit, context)
}

func (rules) Admits(d *facts.Decl, mode facts.Mode) bool {
	switch {
	case d.Is(isConstructor):
		return false
	case mode&(facts.AsType|facts.AsQualifier) != 0:
		return d.Kind.IsType()
	}
	return true
}

// Overrides leaves all to Finish, which links definitions rather than prototypes.
func (rules) Overrides(*eval.Evaluator, eval.Symbol, eval.Symbol) bool { return false }

func (rules) Finish(e *eval.Evaluator) {
	linkGuessedIncludes(e)
	own := e.Own()
	for i := range own.Facts.Decls {
		s := eval.Symbol{Unit: own, ID: facts.DeclID(i)}
		if d := s.Decl(); d.IsNode() && (d.Kind == facts.Method || d.Receiver != "" || d.Is(declaresOnly)) {
			e.Budgeted(int(d.Line), func() { linkDeclaration(e, s) })
		}
	}
}

// keep returns the items that pass a test, and leaves all as it is.
func keep[T any](all []T, passes func(T) bool) (kept []T) {
	for _, item := range all {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// prefer is keep, unless that would leave nothing.
func prefer[T any](all []T, passes func(T) bool) []T {
	if len(all) > 1 {
		if kept := keep(all, passes); len(kept) > 0 {
			return kept
		}
	}
	return all
}

// best returns the items with the highest score.
func best[T any](all []T, score func(T) int) (kept []T) {
	if len(all) < 2 {
		return all
	}
	highest := 0
	for _, item := range all {
		if s := score(item); len(kept) == 0 || s > highest {
			kept, highest = append(kept[:0], item), s
		} else if s == highest {
			kept = append(kept, item)
		}
	}
	return kept
}
