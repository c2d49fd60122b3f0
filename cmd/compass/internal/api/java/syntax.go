package java

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

var syntax = api.Syntax{Name: "java", Comment: "//", Indent: "    ", Signature: signature, Module: writeModule}

func isEnumConstant(d *api.Decl) bool { return d.Kind == api.Constant && d.Type == "" }

func signature(d, owner *api.Decl) string {
	if isEnumConstant(d) {
		return d.Name
	}
	prefix := "public "
	if d.Has(api.Protected) || d.Has(api.Unexported) {
		prefix = ""
	}
	for _, modifier := range d.Modifiers {
		if modifier != api.Unexported && (modifier != api.Default || owner.Kind != api.Annotation) {
			prefix += modifier + " "
		}
	}
	generics := api.Around("<", api.Join(d.TypeParams, func(p api.TypeParam) string { return p.Name + api.Around(" extends ", p.Constraint, "") }), ">")
	list := func(keyword string, types []string) string {
		return api.Around(" "+keyword+" ", strings.Join(types, ", "), "")
	}
	switch d.Kind {
	case api.Field, api.Constant:
		return prefix + annotated(d.Type, d.Nullable) + " " + d.Name + api.Around(" = ", d.Value, "")
	case api.Method, api.Constructor:
		return prefix + api.Around("", generics, " ") + api.Around("", annotated(d.Type, d.Nullable), " ") +
			d.Name + "(" + api.Join(d.Params, parameter) + ")" + list("throws", d.Throws)
	case api.Record:
		generics += "(" + api.Join(d.Params, parameter) + ")"
	case api.Annotation:
		return prefix + "@interface " + d.Name
	}
	return prefix + string(d.Kind) + " " + d.Name + generics + list("extends", d.Extends) + list("implements", d.Implements)
}

func annotated(typ string, nullable bool) string {
	if nullable {
		return "@Nullable " + typ
	}
	return typ
}

func parameter(p api.Param) string {
	if p.Variadic {
		p.Type += "..."
	}
	return annotated(p.Type, p.Nullable) + " " + p.Name
}

func writeModule(w *api.Stubs, _ *api.Index, m *api.Module) {
	if w.DocComment(m.Doc); m.Name != "" {
		w.Line("package " + m.Name + ";")
	}
	for _, d := range m.Types {
		w.Blank()
		writeDecl(w, d)
	}
}

func writeDecl(w *api.Stubs, d *api.Decl) {
	switch w.DocComment(d.Doc); {
	case isEnumConstant(d):
		w.Line(d.Name + ",")
	case !d.Kind.IsType():
		w.Line(d.Signature + ";")
	default:
		w.Block(d.Signature+" {", "}", func() {
			others := slices.IndexFunc(d.Members, func(m *api.Decl) bool { return !isEnumConstant(m) })
			for i, member := range d.Members {
				if i == others && d.Kind == api.Enum {
					w.Line(";")
				}
				if member.Doc != "" || member.Kind.IsType() {
					w.Blank()
				}
				writeDecl(w, member)
			}
		})
	}
}
