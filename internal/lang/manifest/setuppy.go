package manifest

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

var pythonGrammar = tree.Grammar{Language: grammar.Language}

// constants holds the values of a script's names. One that is set twice is Computed.
type constants map[string]*Value

func (c constants) set(name string, value *Value) {
	if c[name] != nil {
		value = new(Value)
	}
	c[name] = value
}

// parseSetupPy returns a table that has the arguments of setup() under the key "setup".
func parseSetupPy(text []byte) *Value {
	root, names := &Value{Kind: Table}, constants{}
	for n := range pythonGrammar.Parse(text, func(int, string) {}).Descendants("assignment", "augmented_assignment", "call") {
		if function := n.Child("function").Text(); function == "setup" || strings.HasSuffix(function, ".setup") {
			root.add("setup", pythonValue(n.Child("arguments"), names))
		} else if n.Kind() != "call" {
			names.set(n.Child("left").Text(), pythonValue(n.Child("right"), names))
		}
	}
	return root
}

func pythonValue(n tree.Node, names constants) *Value {
	v := new(Value)
	switch n.Kind() {
	case "identifier":
		if known := names[n.Text()]; known != nil {
			return known
		}
	case "parenthesized_expression":
		return pythonValue(n.First(), names)
	case "string", "concatenated_string":
		for part := range n.Descendants("string_content", "interpolation") {
			if part.Kind() == "interpolation" {
				return new(Value)
			}
			v.Literal += unescape(part.Text())
		}
		v.Kind = String
	case "list", "tuple":
		v.Kind = List
		for item := range n.Named() {
			v.add("", &Value{Kind: String, Literal: pythonValue(item, names).Text()})
		}
	case "binary_operator":
		if left, right := pythonValue(n.Child("left"), names), pythonValue(n.Child("right"), names); left.Kind == List && right.Kind == List && n.Has("+") {
			v.Kind, v.items = List, append(left.Items(), right.items...)
		}
	case "call":
		if n.Child("function").Text() == "dict" {
			return pythonValue(n.Child("arguments"), names)
		}
	case "dictionary", "argument_list":
		v.Kind = Table
		for item := range n.Named() {
			if item.Kind() == "keyword_argument" {
				v.add(item.Child("name").Text(), pythonValue(item.Child("value"), names))
			} else if key := pythonValue(item.Child("key"), names); key.Kind == String {
				v.add(key.Literal, pythonValue(item.Child("value"), names))
			} else if item.Kind() == "dictionary_splat" {
				v.items = append(v.items, pythonValue(item.First(), names).items...)
			}
		}
	}
	return v.bounded()
}

// maxScriptValue bounds what a script builds from its constants, since each line could double it.
const maxScriptValue = 10_000

func (v *Value) bounded() *Value {
	v.size = 1 + len(v.Literal)/100
	for _, item := range v.items {
		v.size += max(item.size, 1)
	}
	if v.size > maxScriptValue {
		return new(Value)
	}
	return v
}

// unescape knows the escapes that every script's language has.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	return strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", "\\\n", "").Replace(text)
}
