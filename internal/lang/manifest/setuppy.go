package manifest

import (
	"strconv"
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
	script := pythonGrammar.Parse(text, func(int, string) {})
	defer script.Close()
	for n := range script.Descendants("assignment", "augmented_assignment", "call") {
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
		for range n.Descendants("interpolation") {
			return v
		}
		return stringOf(PythonString(n))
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

// PythonString returns the value of a string literal, or "" for anything else.
func PythonString(n tree.Node) string {
	var value strings.Builder
	switch n.Kind() {
	case "concatenated_string", "parenthesized_expression":
		for part := range n.Named() {
			value.WriteString(PythonString(part))
		}
	case "string":
		isRaw := strings.ContainsAny(n.Find("string_start").Text(), "rR")
		for content := range n.OfKind("string_content") {
			if isRaw {
				value.WriteString(content.Text())
			} else {
				value.WriteString(unescape(content.Text()))
			}
		}
	}
	return value.String()
}

func unescape(text string) string {
	var value strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		if value.WriteString(before); !found || rest == "" {
			return value.String()
		}
		if r, _, tail, err := strconv.UnquoteChar(`\`+rest, rest[0]); err == nil {
			value.WriteRune(r)
			text = tail
		} else if rest[0] == '\n' {
			text = rest[1:]
		} else {
			value.WriteByte('\\')
			text = rest
		}
	}
}
