package golang

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

// A describer turns checked packages into an index.
type describer struct {
	index   *api.Index
	owner   func(importPath string) (_ api.Dependency, outside bool)
	written map[token.Pos]written

	pkg    *types.Package
	within string // the declaration being described
	queue  []types.Object
	queued map[types.Object]bool
}

func newDescriber(index *api.Index, owner func(string) (api.Dependency, bool)) *describer {
	return &describer{index: index, owner: owner, written: map[token.Pos]written{}, queued: map[types.Object]bool{}}
}

func (d *describer) addPackage(p *types.Package, files []*ast.File) {
	if len(files) == 0 || p.Name() == "main" || isInternal(strings.TrimPrefix(p.Path(), d.index.Package)) {
		return
	}
	module := &api.Module{Name: p.Path(), Package: p.Name(), Doc: packageDoc(p.Path(), files)}
	d.pkg, d.queue = p, nil
	for _, name := range p.Scope().Names() {
		if token.IsExported(name) {
			d.enqueue(p.Scope().Lookup(name))
		}
	}
	for i := 0; i < len(d.queue); i++ { // signatures add the unexported types that they use
		d.within = p.Path() + "." + d.queue[i].Name()
		module.Add(d.object(d.queue[i]))
	}
	d.index.Modules = append(d.index.Modules, module)
}

func (d *describer) enqueue(object types.Object) {
	if !d.queued[object] {
		d.queued[object], d.queue = true, append(d.queue, object)
	}
}

func (d *describer) object(object types.Object) *api.Decl {
	w := d.written[object.Pos()]
	decl := &api.Decl{Name: object.Name(), Doc: w.doc}
	switch o := object.(type) {
	case *types.Const:
		decl.Kind, decl.Value = api.Constant, constantText(o.Val(), w.value)
		if basic, ok := o.Type().(*types.Basic); !ok || basic.Info()&types.IsUntyped == 0 {
			decl.Type = d.typeText(o.Type(), w)
		}
	case *types.Var:
		if decl.Kind, decl.Type = api.Variable, d.typeText(o.Type(), w); o.IsField() {
			decl.Kind = api.Field
		}
	case *types.Func:
		d.function(decl, o.Signature(), w)
	case *types.TypeName:
		d.typeDecl(decl, o, w)
	}
	return decl
}

func constantText(value constant.Value, written ast.Expr) string {
	switch value.Kind() {
	case constant.Unknown:
		if written == nil {
			return ""
		}
		return types.ExprString(written)
	case constant.Float:
		number, _ := constant.Float64Val(value)
		text := strconv.FormatFloat(number, 'g', -1, 64)
		if !strings.ContainsAny(text, ".eI") {
			text += ".0"
		}
		return text
	}
	return value.ExactString()
}

func (d *describer) function(decl *api.Decl, signature *types.Signature, w written) {
	if decl.Kind = api.Function; signature.Recv() != nil {
		decl.Kind = api.Method
	}
	decl.TypeParams = d.typeParams(signature.TypeParams())
	function, _ := w.typ.(*ast.FuncType)
	if function == nil {
		function = new(ast.FuncType)
	}
	decl.Params = d.tuple(signature.Params(), function.Params, w.info)
	if signature.Variadic() && len(decl.Params) > 0 {
		last := &decl.Params[len(decl.Params)-1]
		last.Variadic, last.Type = true, strings.TrimPrefix(strings.TrimPrefix(last.Type, "[]"), "...")
	}
	results := d.tuple(signature.Results(), function.Results, w.info)
	if decl.Type = api.Join(results, func(p api.Param) string { return p.Type }); len(results) > 1 {
		decl.Type = "(" + decl.Type + ")"
	}
}

func (d *describer) tuple(variables *types.Tuple, fields *ast.FieldList, info *types.Info) []api.Param {
	spelled := make([]ast.Expr, 0, variables.Len())
	if fields != nil {
		for _, field := range fields.List {
			for range max(len(field.Names), 1) {
				spelled = append(spelled, field.Type)
			}
		}
	}
	params := make([]api.Param, variables.Len())
	for i := range params {
		w := written{info: info}
		if i < len(spelled) {
			w.typ = spelled[i]
		}
		params[i] = api.Param{Name: variables.At(i).Name(), Type: d.typeText(variables.At(i).Type(), w)}
	}
	return params
}

func (d *describer) typeParams(list *types.TypeParamList) (params []api.TypeParam) {
	for p := range list.TypeParams() {
		params = append(params, api.TypeParam{Name: p.Obj().Name(), Constraint: d.typeText(p.Constraint(), written{})})
	}
	return params
}

// typeText words a type and records what it uses. One that did not check is given as written.
func (d *describer) typeText(t types.Type, w written) string {
	const invalid = "invalid type"
	text := types.TypeString(t, func(p *types.Package) string {
		if p == d.pkg {
			return ""
		}
		return p.Name()
	})
	d.use(t)
	switch {
	case !strings.Contains(text, invalid):
	case w.typ == nil:
		d.index.Miss(api.NotInferred, d.within)
		return ""
	default:
		// A constant of an opaque type is invalid, though the type itself is known.
		if known := w.info.Types[w.typ].Type; known != nil && !strings.Contains(known.String(), invalid) {
			return d.typeText(known, written{})
		}
		text = types.ExprString(w.typ)
		d.index.Miss(text, d.within)
	}
	return strings.ReplaceAll(text, "interface{}", "any")
}

func (d *describer) use(typ types.Type) {
	switch t := typ.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if name := t.Obj(); name.Pkg() == d.pkg {
			d.enqueueHidden(name)
		} else if name.Pkg() != nil {
			if owner, outside := d.owner(name.Pkg().Path()); outside {
				owner.Types = []string{name.Name()}
				d.index.Use(owner)
			}
		}
		for argument := range t.TypeArgs().Types() {
			d.use(argument)
		}
	case *types.Map:
		d.use(t.Key())
		d.use(t.Elem())
	case interface{ Elem() types.Type }:
		d.use(t.Elem())
	case *types.Signature:
		d.use(t.Params())
		d.use(t.Results())
	case *types.Tuple:
		for v := range t.Variables() {
			d.use(v.Type())
		}
	case *types.Struct:
		for field := range t.Fields() {
			d.use(field.Type())
		}
	case *types.Union:
		for term := range t.Terms() {
			d.use(term.Type())
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			d.use(embedded)
		}
		for method := range t.ExplicitMethods() {
			d.use(method.Type())
		}
	}
}

func (d *describer) enqueueHidden(name *types.TypeName) {
	if !name.Exported() && name.Parent() == d.pkg.Scope() {
		d.enqueue(name)
	}
}
