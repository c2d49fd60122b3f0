package cfamily

// This file serves the templates of C: a file that is included after a #define which
// names its functions, as in "void PREFIX(scan)(void) {...}", often several times.

import (
	"math"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// namedByMacroIn holds, under no name, the functions of a file whose names a macro makes.
func namedByMacroIn(file string) eval.Space { return eval.SpaceOf("c/made", file) }

func isMacroMade(name string) bool { return strings.HasSuffix(name, ")") }

// maxInstances is the most inclusions of one file whose macros are followed.
const maxInstances = 64

// noteInclusion records the section that an #include of a file ends.
func (t *translation) noteInclusion(u *eval.Unit) {
	if u == nil || u.Rules != (rules{}) || len(t.inclusions[u]) > maxInstances {
		return
	}
	if t.inclusions[u] == nil {
		t.included = append(t.included, u)
	}
	t.inclusions[u] = append(t.inclusions[u], t.sections)
}

// instancesNamed returns the functions that get a name in some inclusion of their file.
func (t *translation) instancesNamed(name string) []eval.Meaning {
	if t.instances == nil {
		t.instances = map[string][]eval.Symbol{}
		for _, u := range t.included {
			for _, s := range t.e.Offered(namedByMacroIn(u.Path), "") {
				for _, made := range t.namesOf(s.Decl().Name, u, nil) {
					t.instances[made] = append(t.instances[made], s)
				}
			}
		}
	}
	if found := prefer(t.instances[name], t.isBuilt); len(found) > 0 {
		return []eval.Meaning{{Syms: found}}
	}
	return nil
}

// namesOf returns the names that a macro's use in a file makes, over all the inclusions
// of that file. A macro that no includer defines is looked for in otherwise.
func (t *translation) namesOf(use string, in *eval.Unit, otherwise preproc.Macros) (names []string) {
	tokens := preproc.Split(use, false)
	spent := &eval.Local[expansion](t.e, nil).spent
	t.e.Exceeds(len(t.inclusions[in]), maxInstances, "inclusions of one file whose functions a macro names")
	for _, order := range t.inclusions[in] {
		if *spent >= maxExpandedPerFile {
			break
		}
		pieces, cost, complete := preproc.Expand(tokens, func(name string) ([]preproc.Macro, bool) {
			if macros, sure := t.inForce(name, order, math.MaxInt); len(macros) > 0 || otherwise == nil {
				return macros, sure
			}
			return otherwise(name)
		}, false)
		if *spent += cost; complete && len(pieces) == 1 && !slices.Contains(names, pieces[0].Text) {
			names = append(names, pieces[0].Text)
		}
	}
	return names
}

// calleeNames returns what a callee in the own file is called in each inclusion of that.
func (t *translation) calleeNames(name, written string, line int) []string {
	if own := t.e.Own(); isMacroMade(written) && len(t.inclusions[own]) > 1 {
		if names := t.namesOf(written, own, t.macrosAt(line)); len(names) > 1 {
			return names
		}
	}
	return []string{name}
}
