package csharp

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

var syntax = api.Syntax{Name: "csharp", Comment: "//", Indent: "    ", Signature: signature, Module: writeModule}

const reserved = ` abstract as base bool break byte case catch char checked class const continue decimal default delegate ` +
	`do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface ` +
	`internal is lock long namespace new null object operator out override params private protected public readonly ref ` +
	`return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong ` +
	`unchecked unsafe ushort using virtual void volatile while `

func escaped(name string) string {
	if strings.Contains(reserved, " "+name+" ") {
		return "@" + name
	}
	return name
}

func signature(d, owner *api.Decl) string {
	if owner != nil && owner.Kind == api.Enum {
		return escaped(d.Name) + " = " + d.Value
	}
	prefix, accessors := "public ", ""
	if d.Has(api.Protected) || owner != nil && owner.Kind == api.Interface {
		prefix = ""
	}
	for _, modifier := range d.Modifiers {
		if last := strings.TrimPrefix(modifier, api.Protected+" "); last == api.Getter || last == api.Setter || last == api.Initer {
			accessors += modifier + "; "
		} else if modifier == api.Default {
			prefix += "virtual "
		} else {
			prefix += modifier + " "
		}
	}
	name, constraints := escaped(d.Name)+api.Around("<", api.Join(d.TypeParams, func(p api.TypeParam) string { return api.Around("", p.Modifier, " ") + p.Name }), ">"), ""
	for _, p := range d.TypeParams {
		constraints += api.Around(" where "+p.Name+" : ", p.Constraint, "")
	}
	params := api.Join(d.Params, parameter)
	switch d.Kind {
	case api.Field:
		return prefix + d.Type + " " + name
	case api.Constant:
		return prefix + "const " + d.Type + " " + name + " = " + d.Value
	case api.Event:
		return prefix + "event " + d.Type + " " + name
	case api.Property:
		return prefix + d.Type + " " + name + " { " + accessors + "}"
	case api.Indexer:
		return prefix + d.Type + " this[" + params + "] { " + accessors + "}"
	case api.Delegate:
		prefix += "delegate "
	case api.Method, api.Constructor, api.Operator:
		if strings.HasSuffix(name, "plicit operator") {
			return prefix + name + " " + d.Type + "(" + params + ")"
		}
	default:
		return prefix + string(d.Kind) + " " + name + api.Around(" : ", d.Type+strings.Join(slices.Concat(d.Extends, d.Implements), ", "), "") + constraints
	}
	return prefix + api.Around("", d.Type, " ") + name + "(" + params + ")" + constraints
}

func parameter(p api.Param) string {
	if p.Variadic {
		p.Modifier = "params"
	}
	return api.Around("", p.Modifier, " ") + p.Type + " " + escaped(p.Name) + api.Around(" = ", p.Default, "")
}

func writeModule(w *api.Stubs, _ *api.Index, m *api.Module) {
	if m.Name == "" {
		writeDecls(w, m.Types, ";")
	} else {
		w.Block("namespace "+m.Name+"\n{", "}", func() { writeDecls(w, m.Types, ";") })
	}
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func writeDecls(w *api.Stubs, decls []*api.Decl, end string) {
	for _, d := range decls {
		if d.Doc != "" || d.Kind.IsType() {
			w.Blank()
		}
		switch w.Comment("/// ", api.Around("<summary>", escapeXML.Replace(d.Doc), "</summary>")); d.Kind {
		case api.Property, api.Indexer:
			w.Line(d.Signature)
		case api.Enum:
			w.Block(d.Signature+"\n{", "}", func() { writeDecls(w, d.Members, ",") })
		case api.Class, api.Struct, api.Record, api.Interface:
			w.Block(d.Signature+"\n{", "}", func() { writeDecls(w, d.Members, ";") })
		default:
			w.Line(d.Signature + end)
		}
	}
}
