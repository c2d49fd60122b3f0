package builtin

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func lastName(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

func inheritance(links []graphdoc.Link) map[[2]string]string {
	relations := map[[2]string]string{}
	for i := range links {
		if link := &links[i]; link.Relation == graphdoc.Extends || link.Relation == graphdoc.Implements {
			_, from := plugin.Place(link.Source)
			_, to := plugin.Place(link.Target)
			relations[[2]string{from, lastName(to)}] = link.Relation
		}
	}
	return relations
}

func (d *describer) addSupertypes(s *plugin.Symbol, id facts.DeclID, text plugin.Lines) {
	add := func(name string, implements bool) {
		if name != "" && implements {
			s.Implements = append(s.Implements, name)
		} else if name != "" {
			s.Extends = append(s.Extends, name)
		}
	}
	for _, ref := range d.bases[id] {
		add(asWritten(d.spell(ref.Target), text), ref.Kind == facts.Implements)
	}
	// These languages leave it to their rules which supertypes are interfaces.
	switch decl := &d.facts.Decls[id]; d.file.Language {
	case "java", "kotlin", "scala", "csharp":
		if !decl.Kind.IsType() {
			return
		}
		header := upTo(strings.Join(text[:min(len(text), maxSignatureLines)], "\n"), "{")
		for _, base := range decl.Bases {
			// One that is not written, such as Object, is the language's own.
			if name := asWritten(d.spell(base), text); slices.Contains(strings.FieldsFunc(header, isNotInName), lastName(name)) {
				add(name, d.implements(s, name, len(s.Extends)+len(s.Implements), header))
			}
		}
	}
}

func isNotInName(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }

// asWritten drops the scopes that an extractor put before a name.
func asWritten(name string, text plugin.Lines) string {
	_, shorter, qualified := strings.Cut(name, ".")
	if !qualified {
		return name
	}
	for _, line := range text {
		if strings.Contains(strings.ReplaceAll(line, "::", "."), name) {
			return name
		}
	}
	return asWritten(shorter, text)
}

var interfaceName = lazy.Regexp(`^I[A-Z][a-z]`)

// implements goes by the link to a supertype or, for one outside the repository, by how it is written.
func (d *describer) implements(s *plugin.Symbol, name string, position int, header string) bool {
	if relation := d.inherits[[2]string{s.QualifiedName, lastName(name)}]; relation != "" {
		return relation == graphdoc.Implements
	}
	switch {
	case s.Kind == "interface" || s.Kind == "trait":
		return false
	case d.file.Language == "kotlin": // only a class's constructor is called
		_, supertypes, _ := cutWord(header, s.Name)
		_, after, _ := cutWord(supertypes, lastName(name))
		return !strings.HasSuffix(after[:outside(after, "(,")+1], "(")
	case d.file.Language == "java":
		_, _, extends := cutWord(header, "extends")
		return position > 0 || !extends
	case d.file.Language == "csharp":
		return position > 0 || s.Kind == "struct" || interfaceName().MatchString(lastName(name))
	}
	return position > 0
}

// spell returns a possibly qualified name.
func (d *describer) spell(id facts.ExprID) string {
	switch x := d.facts.Expr(id); x.Op {
	case facts.OpName:
		return d.facts.Text(x)
	case facts.OpMember:
		return strings.TrimPrefix(d.spell(x.X)+"."+d.facts.Text(x), ".")
	case facts.OpDeclared:
		return d.facts.Decls[x.Decl()].Name
	case facts.OpInstance, facts.OpInstantiate:
		return d.spell(x.X)
	}
	return ""
}
