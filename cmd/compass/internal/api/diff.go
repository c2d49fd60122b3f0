package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Changes are the differences between two versions of an API. Docs are not compared.
type Changes struct {
	Breaking   []Change `json:"breaking"`
	Compatible []Change `json:"compatible"`
}

// A Change is one module or declaration that was added, removed or changed.
type Change struct {
	Symbol string `json:"symbol"`
	Reason string `json:"reason"`
	Old    string `json:"old,omitempty"` // the signatures
	New    string `json:"new,omitempty"`
}

type differ struct {
	Changes
	language string
	types    map[string][]*Decl // of the new version, by name
}

// Diff sorts the changes from one version to the next by whether they can break a consumer.
// What it can't show to be safe is breaking.
func Diff(before, after *Index) (*Changes, error) {
	if before.Language != after.Language {
		return nil, fmt.Errorf("the indexes are of different languages, %s and %s", before.Language, after.Language)
	}
	d := differ{Changes: Changes{Breaking: []Change{}, Compatible: []Change{}}, language: after.Language, types: map[string][]*Decl{}}
	for _, m := range after.Modules {
		for _, t := range m.Types {
			d.types[t.Name] = append(d.types[t.Name], t)
		}
	}
	reached := map[*Module]bool{}
	for _, old := range before.Modules {
		var successors []*Module
		for _, nest := range conditions(old) {
			next := serving(after.Modules, old.Name, nest)
			if next == nil {
				d.report(true, Change{Symbol: (&Module{Name: old.Name, Condition: nest}).label(), Reason: "module removed"})
			} else if !slices.Contains(successors, next) {
				successors, reached[next] = append(successors, next), true
				d.decls(next.label(), nil, renaming{}, old.Decls(), next.Decls())
			}
		}
	}
	for _, m := range after.Modules {
		if !reached[m] {
			d.report(false, Change{Symbol: m.label(), Reason: "module added"})
		}
	}
	return &d.Changes, nil
}

func (d *differ) report(breaking bool, change Change) {
	if breaking {
		d.Breaking = append(d.Breaking, change)
	} else {
		d.Compatible = append(d.Compatible, change)
	}
}

// decls compares the members of a module, or of a type whose new version is owner.
func (d *differ) decls(path string, owner *Decl, outer renaming, before, after []*Decl) {
	for _, p := range pairUp(before, after) {
		symbol := Around("", path, ".") + cmp.Or(p.a, p.b).Name
		reason := "changed"
		if p.b == nil {
			p.b, reason = d.inherited(owner, p.a, map[*Decl]bool{}), "now inherited"
		}
		switch {
		case p.b == nil:
			d.report(!p.a.Has(Unexported), Change{Symbol: symbol, Reason: "removed", Old: p.a.Signature})
		case p.a == nil && mustImplement(owner, p.b):
			d.report(true, Change{Symbol: symbol, Reason: "added, and implementers must supply it", New: p.b.Signature})
		case p.a == nil && d.replacesDefault(p.b, before):
			d.report(true, Change{Symbol: symbol, Reason: "added, and callers must supply its arguments", New: p.b.Signature})
		case p.a == nil:
			d.report(false, Change{Symbol: symbol, Reason: "added", New: p.b.Signature})
		default:
			v := verdict{language: d.language, names: outer.with(p.a.TypeParams, p.b.TypeParams)}
			v.judge(p.a, p.b)
			change := Change{Symbol: symbol, Reason: cmp.Or(strings.Join(v.reasons, "; "), reason), Old: p.a.Signature, New: p.b.Signature}
			if len(v.reasons) > 0 || change.Old != change.New || reason != "changed" {
				d.report(v.breaking, change)
			}
			d.decls(symbol, p.b, v.names, p.a.Members, p.b.Members)
		}
	}
}

// inherited finds a member among the supertypes that the new index holds.
func (d *differ) inherited(owner, member *Decl, seen map[*Decl]bool) *Decl {
	if owner == nil || seen[owner] || member.Kind == Constructor && !d.inheritsConstructors() {
		return nil
	}
	seen[owner] = true
	for _, name := range owner.Extends {
		for _, base := range d.types[lastName(name)] {
			if base == owner {
				continue
			}
			if found := cmp.Or(pairUp([]*Decl{member}, base.Members)[0].b, d.inherited(base, member, seen)); found != nil {
				return found
			}
		}
	}
	return nil
}

// replacesDefault reports whether a constructor needs arguments, where Python or TypeScript implied one that did not.
func (d *differ) replacesDefault(member *Decl, before []*Decl) bool {
	return member.Kind == Constructor && d.inheritsConstructors() &&
		!slices.ContainsFunc(before, func(old *Decl) bool { return old.Kind == Constructor }) &&
		slices.ContainsFunc(member.Params, func(p Param) bool { return !p.Optional && !p.Variadic })
}

func (d *differ) inheritsConstructors() bool {
	return d.language == "python" || d.language == "typescript"
}

func mustImplement(owner, member *Decl) bool {
	if owner == nil || owner.Has(Sealed) || member.Optional || member.Kind.IsType() || member.Kind == Constant {
		return false
	}
	hasBody := member.Has(Static) || member.Has(Default) || member.Has(Virtual)
	return member.Has(Abstract) || member.Has("required") || owner.Kind == Interface && !hasBody
}

// Text words the changes.
func (c *Changes) Text() []string {
	word := func(change Change) []string {
		lines := []string{change.Symbol + ": " + change.Reason}
		if change.Old != "" {
			lines = append(lines, "  - "+change.Old)
		}
		if change.New != "" {
			lines = append(lines, "  + "+change.New)
		}
		return lines
	}
	return append(section("Breaking", c.Breaking, word), section("Compatible", c.Compatible, word)...)
}
