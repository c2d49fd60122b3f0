package probe

import (
	"cmp"
	"encoding/json"
	"iter"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/lazy"
)

var (
	openAPIVersion = lazy.Regexp(`(?m)(?:^|")(?:openapi|swagger)"?\s*:\s*["']?[23]\.`)
	surrogate      = lazy.Regexp(`(?i)(?:\\ud[89a-f][0-9a-f]{2})+`)
	httpMethods    = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}
)

// A node is a place in a YAML or JSON document. The zero node is an absent one.
type node struct{ *yaml.Node }

func (n node) pairs() iter.Seq2[node, node] {
	return func(yield func(node, node) bool) {
		for i := 0; n.Node != nil && n.Kind == yaml.MappingNode && i+1 < len(n.Content); i += 2 {
			if value := n.Content[i+1]; !yield(node{n.Content[i]}, node{cmp.Or(value.Alias, value)}) {
				return
			}
		}
	}
}

func (n node) items() (items []node) {
	for i := 0; n.Node != nil && n.Kind == yaml.SequenceNode && i < len(n.Content); i++ {
		items = append(items, node{cmp.Or(n.Content[i].Alias, n.Content[i])})
	}
	return items
}

func (n node) get(name string) node {
	for key, value := range n.pairs() {
		if key.Value == name {
			return value
		}
	}
	return node{}
}

func (n node) text(name string) string {
	if value := n.get(name); value.Node != nil {
		return value.Value
	}
	return ""
}

// typeName says in a word what a schema, a parameter, a body or a response holds.
func (n node) typeName() string {
	suffix := ""
	for range 8 { // an alias can make a cycle
		next := cmp.Or(n.get("schema"), n.get("items"))
		for _, media := range n.get("content").pairs() {
			next = cmp.Or(next, media)
		}
		if reference := n.text("$ref"); reference != "" {
			return path.Base(reference) + suffix
		} else if next.Node == nil {
			break
		}
		n, suffix = next, suffix+when(n.text("type") == "array", "[]")
	}
	return when(n.text("type") != "", n.text("type")+suffix)
}

func readOpenAPI(name, text string) (symbols []plugin.Symbol, err error) {
	if !strings.Contains(text, "openapi") && !strings.Contains(text, "swagger") || !openAPIVersion().MatchString(text) {
		return nil, notApplicable{}
	}
	if path.Ext(name) == ".json" { // which YAML holds, but for these
		text = strings.NewReplacer("\t", " ", `\\`, `\\`, `\/`, "/").Replace(text)
		text = surrogate().ReplaceAllStringFunc(text, func(escaped string) (plain string) {
			_ = json.Unmarshal([]byte(`"`+escaped+`"`), &plain) // they are valid escapes
			return plain
		})
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, notApplicable{}
	}
	root := node{document.Content[0]}
	if root.text("openapi")+root.text("swagger") == "" {
		return nil, notApplicable{}
	}
	for _, section := range []string{"paths", "webhooks"} {
		for route, item := range root.get(section).pairs() {
			if reference := item.text("$ref"); reference != "" {
				symbols = append(symbols, plugin.Symbol{Name: route.Value, Kind: "operation", Line: route.Line, Signature: route.Value + " in " + reference})
			}
			for method, operation := range item.pairs() {
				if slices.Contains(httpMethods, method.Value) {
					symbols = append(symbols, openAPIOperation(strings.ToUpper(method.Value)+" "+route.Value, method.Line, item, operation))
				}
			}
		}
	}
	for key, schema := range cmp.Or(root.get("components").get("schemas"), root.get("definitions")).pairs() {
		s := plugin.Symbol{Name: key.Value, Kind: "schema", Line: key.Line, Doc: firstParagraph(schema.text("description")), TypeAnnotation: schema.typeName()}
		for _, value := range schema.get("enum").items() {
			s.UnionValues = append(s.UnionValues, value.Value)
		}
		s.Signature = s.Name + when(s.TypeAnnotation != "", ": ") + cmp.Or(strings.Join(s.UnionValues, " | "), s.TypeAnnotation)
		for field, property := range schema.get("properties").pairs() {
			required := slices.ContainsFunc(schema.get("required").items(), func(n node) bool { return n.Value == field.Value })
			kind := property.typeName()
			s.Members = append(s.Members, plugin.Symbol{
				Name: field.Value, Kind: "field", Line: field.Line, TypeAnnotation: kind, Doc: firstParagraph(property.text("description")),
				Signature: field.Value + when(!required, "?") + when(kind != "", ": ") + kind,
			})
		}
		symbols = append(symbols, s)
	}
	return symbols, nil
}

func openAPIOperation(name string, line int, item, operation node) plugin.Symbol {
	s := plugin.Symbol{Name: name, Kind: "operation", Line: line, Doc: firstParagraph(cmp.Or(operation.text("summary"), operation.text("description")))}
	for _, parameter := range append(item.get("parameters").items(), operation.get("parameters").items()...) {
		param := plugin.Param{Name: parameter.text("name"), Type: parameter.typeName(), Optional: parameter.text("required") != "true"}
		if param.Name == "" {
			param = plugin.Param{Name: param.Type}
		}
		s.Params = append(s.Params, param)
	}
	if body := operation.get("requestBody"); body.Node != nil {
		s.Params = append(s.Params, plugin.Param{Name: "body", Type: body.typeName(), Optional: body.text("required") != "true"})
	}
	var responses []string
	for status, response := range operation.get("responses").pairs() {
		responses = append(responses, strings.TrimSpace(status.Value+" "+response.typeName()))
	}
	s.ReturnType = strings.Join(responses, ", ")
	s.Signature = name + when(len(s.Params) > 0, " ") + paramList(s.Params) + when(s.ReturnType != "", " -> ") + s.ReturnType
	return s
}
