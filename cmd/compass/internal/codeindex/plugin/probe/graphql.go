package probe

import (
	"cmp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

var graphQLKeywords = map[ast.DefinitionKind]string{
	ast.Scalar: "scalar", ast.Object: "type", ast.Interface: "interface", ast.Union: "union", ast.Enum: "enum", ast.InputObject: "input",
}

// readGraphQL takes a schema, or else a client's operations.
func readGraphQL(name, text string) (symbols []plugin.Symbol, err error) {
	source := &ast.Source{Name: name, Input: text}
	schema, err := parser.ParseSchema(source)
	if err != nil {
		document, asQuery := parser.ParseQuery(source)
		if asQuery != nil {
			return nil, err
		}
		return graphQLOperations(document), nil
	}
	for _, d := range append(schema.Definitions, schema.Extensions...) {
		keyword := graphQLKeywords[d.Kind]
		s := plugin.Symbol{
			Name: d.Name, Kind: "schema", Line: d.Position.Line, Doc: firstParagraph(d.Description), Implements: d.Interfaces, UnionValues: d.Types,
			Signature: keyword + " " + d.Name + when(len(d.Types) > 0, " = ") + strings.Join(d.Types, " | "),
		}
		memberKind := "field"
		if d.Name == "Query" || d.Name == "Mutation" || d.Name == "Subscription" {
			s.Kind, memberKind = "service", "rpc"
		}
		for _, f := range d.Fields {
			member := plugin.Symbol{Name: f.Name, Kind: memberKind, Line: f.Position.Line, Doc: firstParagraph(f.Description), TypeAnnotation: f.Type.String()}
			for _, argument := range f.Arguments {
				member.Params = append(member.Params, plugin.Param{Name: argument.Name, Type: argument.Type.String(), Optional: !argument.Type.NonNull})
			}
			member.Signature = f.Name + paramList(member.Params) + ": " + member.TypeAnnotation
			s.Members = append(s.Members, member)
		}
		for _, value := range d.EnumValues {
			s.Members = append(s.Members, plugin.Symbol{Name: value.Name, Kind: "field", Line: value.Position.Line, Signature: value.Name, Doc: firstParagraph(value.Description)})
		}
		symbols = append(symbols, s)
	}
	return symbols, nil
}

func graphQLOperations(document *ast.QueryDocument) (symbols []plugin.Symbol) {
	for _, o := range document.Operations {
		s := plugin.Symbol{Name: cmp.Or(o.Name, string(o.Operation)), Kind: "operation", Line: o.Position.Line}
		for _, variable := range o.VariableDefinitions {
			s.Params = append(s.Params, plugin.Param{Name: "$" + variable.Variable, Type: variable.Type.String(), Optional: !variable.Type.NonNull})
		}
		s.Signature = string(o.Operation) + " " + o.Name + paramList(s.Params)
		symbols = append(symbols, s)
	}
	for _, f := range document.Fragments {
		symbols = append(symbols, plugin.Symbol{Name: f.Name, Kind: "schema", Line: f.Position.Line, Signature: "fragment " + f.Name + " on " + f.TypeCondition})
	}
	return symbols
}

func paramList(params []plugin.Param) string {
	var parts []string
	for _, p := range params {
		parts = append(parts, p.Name+when(p.Type != "", ": ")+p.Type)
	}
	return when(len(parts) > 0, "("+strings.Join(parts, ", ")+")")
}
