package api

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A verdict says whether the changes to one declaration, its members aside, can break a consumer.
type verdict struct {
	language string
	names    renaming
	breaking bool
	reasons  []string
}

func (v *verdict) note(breaking bool, format string, arguments ...any) {
	v.breaking = v.breaking || breaking
	v.reasons = append(v.reasons, fmt.Sprintf(format, arguments...))
}

func (v *verdict) judge(a, b *Decl) {
	if v.language == "typescript" && (a.Kind != Function || b.Kind != Function) && v.judgeAsFunctions(a, b) {
		return
	}
	isData := func(d *Decl) bool { return d.Kind == Field || d.Kind == Property }
	if a.Kind != b.Kind {
		v.note(!isData(a) || !isData(b) || v.language == "csharp", "was a %s, is a %s", a.Kind, b.Kind)
	}
	if a.Async != b.Async {
		v.note(true, "async changed")
	}
	if a.Optional != b.Optional { // one way breaks readers, and the other writers
		v.note(true, "optionality changed")
	}
	if a.Value != b.Value {
		// A Python constant is read when the consumer runs; others are compiled into it.
		v.note(v.language != "python", "value changed")
	}
	if was := v.names.apply(a.Type); !v.same(was, b.Type) {
		onlyRead := a.Kind == Function || a.Kind == Method || a.Kind == Constant || a.Has(Readonly)
		v.note(!v.accepts(was, b.Type) || !onlyRead && was != "", "type changed")
	} else if !a.Nullable && b.Nullable {
		v.note(true, "may now be null")
	}
	v.modifiers(a, b)
	v.supertypes(a, b)
	v.typeParams(a.TypeParams, b.TypeParams)
	v.params(a.Params, b.Params)
}

// judgeAsFunctions reports false unless both are of a function type, as a constant bound to an arrow is.
func (v *verdict) judgeAsFunctions(a, b *Decl) bool {
	was, is := asFunction(a), asFunction(b)
	isFixed := func(d *Decl) bool { return d.Kind == Constant || d.Kind == Function || d.Has(Readonly) }
	if was == nil || is == nil || a.Kind != b.Kind && !isFixed(a) {
		return false
	}
	outer := v.names
	v.names = outer.with(was.TypeParams, is.TypeParams)
	is = new(*is)
	is.Async = was.Async // the result's type tells
	v.judge(was, is)
	if !isFixed(a) && !v.breaking { // consumers also supply it, so the old one must do for the new
		supplied := verdict{language: v.language, names: renaming{}.with(is.TypeParams, was.TypeParams)}
		for old, renamed := range outer {
			supplied.names[renamed] = old
		}
		is.Params, is.Modifiers = is.Params[:min(len(is.Params), len(was.Params))], was.Modifiers
		if supplied.judge(is, was); supplied.breaking {
			v.note(true, "what consumers supply for it may no longer fit")
		}
	}
	v.names = outer
	return true
}

func (v *verdict) modifiers(a, b *Decl) {
	for _, added := range lacking(b.Modifiers, a.Modifiers) {
		v.note(!slices.Contains([]string{Virtual, Override, Default, Getter, Setter, Initer}, strings.TrimPrefix(added, Protected+" ")), "now %s", added)
	}
	for _, removed := range lacking(a.Modifiers, b.Modifiers) {
		restricted := slices.Contains([]string{Abstract, Override, Final, Sealed, Readonly, Protected, Pointer, Unexported, "required"}, removed)
		widened := removed == Initer && b.Has(Setter) || b.Has(strings.TrimPrefix(removed, Protected+" "))
		v.note(!restricted && !widened, "no longer %s", removed)
	}
}

func (v *verdict) supertypes(a, b *Decl) {
	was, is := slices.Concat(a.Extends, a.Implements), slices.Concat(b.Extends, b.Implements)
	for i := range was {
		was[i] = v.names.apply(was[i])
	}
	for _, removed := range lacking(was, is) {
		v.note(true, "no longer a %s", removed)
	}
	for _, added := range lacking(is, was) {
		v.note(b.Kind == Interface && !b.Has(Sealed), "now a %s", added)
	}
	// Java refuses both an uncaught checked exception, and a catch of one that can't be thrown.
	if !isSubset(a.Throws, b.Throws) || !isSubset(b.Throws, a.Throws) {
		v.note(true, "exceptions changed")
	}
}

func (v *verdict) typeParams(as, bs []TypeParam) {
	if len(as) > len(bs) {
		v.note(true, "type parameter removed")
	}
	for i, b := range bs {
		if i >= len(as) {
			v.note(b.Default == "", "type parameter %s added", b.Name)
			continue
		}
		a := as[i]
		if was := v.names.apply(a.Constraint); was != b.Constraint {
			v.note(b.Constraint != "" && (was == "" || !v.accepts(b.Constraint, was)), "constraint of %s changed", b.Name)
		}
		if v.names.apply(a.Default) != b.Default || a.Modifier != b.Modifier {
			v.note(a.Default != "" || a.Modifier != "", "type parameter %s changed", b.Name)
		}
	}
}

func (v *verdict) params(as, bs []Param) {
	taken := make([]bool, len(bs))
	for i, a := range as {
		at := i
		if a.Variadic || a.Modifier == KeywordOnly && v.language == "python" {
			at = slices.IndexFunc(bs, func(b Param) bool {
				return b.Variadic == a.Variadic && (a.Variadic && a.Modifier == b.Modifier || !a.Variadic && a.Name == b.Name)
			})
		}
		if at < 0 || at >= len(bs) {
			v.note(true, "parameter %s removed", a.Name)
			continue
		}
		if taken[at] = true; at != i && a.Modifier != KeywordOnly {
			v.note(true, "parameter %s moved", a.Name)
		}
		v.param(a, bs[at])
	}
	for i, b := range bs {
		if !taken[i] {
			// In Go and Java, even a variadic parameter changes the function's identity.
			v.note(!b.Optional && !b.Variadic || v.language == "go" || v.language == "java", "parameter %s added", b.Name)
		}
	}
}

func (v *verdict) param(a, b Param) {
	if was := v.names.apply(a.Type); !v.same(was, b.Type) {
		v.note(!v.accepts(b.Type, was), "type of %s changed", b.Name)
	} else if a.Nullable && !b.Nullable {
		v.note(true, "%s may no longer be null", b.Name)
	}
	if a.Name != b.Name {
		passedByName := v.language == "csharp" || v.language == "python" && a.Modifier != PositionalOnly && !a.Variadic
		v.note(passedByName, "parameter %s renamed", a.Name)
	}
	if a.Modifier != b.Modifier || a.Variadic != b.Variadic {
		v.note(v.language != "python" || b.Modifier != "" || b.Variadic, "%s is passed differently", b.Name)
	}
	if a.Optional != b.Optional || a.Default != b.Default {
		v.note(a.Optional && !b.Optional, "default of %s changed", b.Name)
	}
}

// same reports whether two texts are one type, whatever the order of a union or a Go callback's parameter names.
func (v *verdict) same(a, b string) bool {
	if v.language == "go" && a != b {
		a, b = withoutParameterNames(a), withoutParameterNames(b)
	}
	return isSubset(Alternatives(a), Alternatives(b)) && isSubset(Alternatives(b), Alternatives(a))
}

func withoutParameterNames(goType string) string {
	expr, err := parser.ParseExpr("func() " + goType)      // which also takes a list of results
	if err != nil || strings.Contains(goType, "struct{") { // whose tags would be lost
		return goType
	}
	ast.Inspect(expr, func(node ast.Node) bool {
		if function, ok := node.(*ast.FuncType); ok {
			for _, list := range []*ast.FieldList{function.Params, cmp.Or(function.Results, new(ast.FieldList))} {
				for _, field := range list.List {
					field.Names = nil // go/types gives each parameter its own type
				}
			}
		}
		return true
	})
	return types.ExprString(expr)
}

// accepts reports whether, going by their text, every value of the type narrow is one of wide.
func (v *verdict) accepts(wide, narrow string) bool {
	switch v.language {
	case "python":
		if wide == "" || narrow == "" || wide == "Any" || wide == "object" { // annotations bind nobody at run time
			return true
		}
	case "typescript":
		if wide == "unknown" || wide == "any" {
			return true
		}
	case "csharp":
		return wide == narrow+"?"
	case "go": // only a constraint can be a union
		return strings.Contains(wide, "|") && isSubset(Alternatives(narrow), Alternatives(wide))
	}
	return isSubset(Alternatives(narrow), Alternatives(wide))
}

// A renaming maps the old names of type parameters to the new ones in their places.
type renaming map[string]string

func (r renaming) with(as, bs []TypeParam) renaming {
	if len(as) == 0 {
		return r
	}
	inner := maps.Clone(r)
	for i := range min(len(as), len(bs)) {
		inner[as[i].Name] = bs[i].Name
	}
	return inner
}

func (r renaming) apply(typ string) string {
	var renamed strings.Builder
	for typ != "" {
		end := strings.IndexFunc(typ, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '_' })
		if end < 0 {
			end = len(typ)
		}
		word := typ[:max(end, 1)]
		typ = typ[len(word):]
		if name, ok := r[word]; ok {
			word = name
		}
		renamed.WriteString(word)
	}
	return renamed.String()
}
