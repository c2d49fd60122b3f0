package manifest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

var typeScriptGrammar = tree.Grammar{Language: grammar.LanguageTypescript}

// ToolOf returns the tool that a script with this base name configures, such as "vite", or "".
func ToolOf(base string) string {
	if !slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}, path.Ext(base)) {
		return ""
	}
	switch tool, rest, _ := strings.Cut(base, "."); tool {
	case "webpack", "rspack": // as in webpack.common.js
		if strings.Contains(rest, ".") && !strings.HasPrefix(rest, "d.") {
			return "webpack"
		}
	case "vite", "tsup", "tsdown", "nuxt", "svelte", "astro", "vue", "craco", "rsbuild", "electron":
		if strings.Contains(base, ".config.") {
			return tool
		}
	}
	return ""
}

// Placed starts a string that a script made from its own location. A slash path from the root follows.
const Placed = "\x00"

// A ToolConfig is a script that configures a bundler or a framework.
type ToolConfig struct {
	// Exported is the object that it exports, through any calls and functions around that.
	Exported *Value
	// Objects lists all its objects, since a config is often merged from several. An assignment
	// to a.b.c counts as {b: {c: …}}, a.b.c.set(k, v) as {b: {c: {k: v}}}, and f({…}) as {f: {…}}.
	Objects *Value

	file, workingDir string
	names            constants
	functions        map[string]tree.Node
	steps            int
}

// maxSteps bounds the work on one script, whose functions may call each other.
const maxSteps = 200_000

// ParseToolConfig reads the script at a slash path, for a tool that runs in workingDir.
func ParseToolConfig(file, workingDir string, text []byte) *ToolConfig {
	c := &ToolConfig{Objects: &Value{Kind: List}, file: file, workingDir: workingDir, names: constants{}, functions: map[string]tree.Node{}}
	root := typeScriptGrammar.Parse(text, func(int, string) {})
	defer root.Close()
	for n := range root.Descendants("variable_declarator", "function_declaration") {
		if name, value := n.Child("name"), n.Child("value"); n.Has("function") {
			c.functions[name.Text()] = n
		} else if value.Child("body").Exists() {
			c.functions[name.Text()] = value
		} else if value.Exists() {
			c.names.set(name.Text(), c.value(value))
		}
	}
	for n := range root.Descendants("object", "export_statement", "assignment_expression", "call_expression") {
		switch function, arguments := n.Child("function"), n.Child("arguments"); {
		case n.Kind() == "object":
			c.Objects.add("", c.value(n))
		case n.Has("default") || n.Child("left").Text() == "module.exports":
			c.Exported = c.value(n.Last())
		case n.Kind() == "assignment_expression":
			c.assign(n.Child("left"), c.value(n.Last()))
		case function.Child("property").Text() == "set":
			for function.Child("property").Text() == "set" { // the calls may be chained
				if function = function.Child("object"); function.Kind() == "call_expression" {
					function = function.Child("function")
				}
			}
			c.assign(function, table(c.value(arguments.First()).Text(), c.value(arguments.Last())))
		case arguments.First().Kind() == "object":
			c.Objects.add("", table(function.Text(), c.value(arguments.First())))
		}
	}
	return c
}

func table(key string, member *Value) *Value {
	v := &Value{Kind: Table}
	v.add(key, member)
	return v
}

func (c *ToolConfig) assign(target tree.Node, value *Value) {
	for ; target.Child("object").Exists(); target = target.Child("object") {
		value = table(target.Child("property").Text()+c.value(target.Child("index")).Text(), value)
	}
	c.Objects.add("", value)
}

func stringOf(text string) *Value { return &Value{Kind: String, Literal: text} }

func (c *ToolConfig) value(n tree.Node) *Value {
	v := new(Value)
	if c.steps++; c.steps > maxSteps {
		return v
	}
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier", "member_expression", "meta_property":
		return c.named(n)
	case "parenthesized_expression", "as_expression", "satisfies_expression", "await_expression", "computed_property_name",
		"template_substitution", "spread_element", "return_statement":
		return c.value(n.First())
	case "arrow_function", "function_expression", "function_declaration":
		return c.value(n.Child("body"))
	case "statement_block":
		return c.value(n.Find("return_statement"))
	case "call_expression", "new_expression":
		return c.call(n)
	case "number", "true", "false":
		v.Kind, v.Literal = Scalar, n.Text()
	case "string_fragment", "escape_sequence", "property_identifier":
		return stringOf(unescape(n.Text()))
	case "regex": // kept with its slashes
		return &Value{Kind: Scalar, Literal: n.Text()}
	case "string", "template_string", "binary_expression":
		for part := range n.Named() {
			text := c.value(part)
			if text.Kind != String || n.Kind() == "binary_expression" && !n.Has("+") {
				return new(Value)
			}
			v.Literal += text.Literal
		}
		v.Kind = String
	case "array", "object":
		if v.Kind = List; n.Kind() == "object" {
			v.Kind = Table
		}
		for item := range n.Named() {
			switch {
			case item.Kind() == "spread_element":
				v.items = append(v.items, c.value(item).items...)
			case item.Kind() == "pair":
				v.add(c.value(item.Child("key")).Text(), c.value(item.Child("value")))
			case v.Kind == List:
				v.add("", c.value(item))
			case item.Kind() == "shorthand_property_identifier":
				v.add(item.Text(), c.value(item))
			}
		}
	}
	return v.bounded()
}

func (c *ToolConfig) named(n tree.Node) *Value {
	switch property := n.Child("property").Text(); {
	case n.Text() == "__dirname" || n.Text() == "import.meta.dirname":
		return stringOf(Placed + path.Dir(c.file))
	case n.Text() == "__filename" || n.Text() == "import.meta.filename" || n.Text() == "import.meta.url":
		return stringOf(Placed + c.file)
	case property == "pathname" || property == "href":
		return c.value(n.First())
	case property != "":
		return cmp.Or(c.value(n.First()).Get(property), new(Value))
	}
	return cmp.Or(c.names[n.Text()], new(Value))
}

// call knows Node's functions for paths, and the script's own helpers around them.
func (c *ToolConfig) call(n tree.Node) *Value {
	var arguments []*Value
	for argument := range n.Child("arguments").Named() {
		arguments = append(arguments, c.value(argument))
	}
	callee := n.Child("function").Text() + n.Child("constructor").Text()
	if function, ok := c.functions[callee]; ok {
		return c.apply(callee, function, arguments)
	}
	name := callee[strings.LastIndexByte(callee, '.')+1:]
	if name == "cwd" {
		return stringOf(Placed + c.workingDir)
	} else if len(arguments) > 0 && (strings.HasPrefix(name, "define") || name == "fileURLToPath" || name == "normalizePath" || name == "realpathSync") {
		return arguments[0]
	} else if len(arguments) == 0 || slices.ContainsFunc(arguments, func(v *Value) bool { return v.Kind != String }) {
		return new(Value)
	}
	parts := make([]string, len(arguments))
	for i, argument := range arguments {
		parts[i] = argument.Literal
	}
	switch {
	case name == "dirname":
		return joined(parts[0], "..")
	case name == "URL" && len(parts) == 2 && parts[1] == Placed+c.file:
		return joined(parts[1], "..", parts[0])
	case name == "join":
		return joined(parts...)
	case name == "resolve" && (callee != "require.resolve" || IsRelative(parts[0])):
		start := Placed + c.workingDir
		if callee == "require.resolve" {
			start = Placed + path.Dir(c.file)
		}
		for _, part := range parts {
			if strings.HasPrefix(part, Placed) || path.IsAbs(part) {
				start = part
			} else {
				start += "/" + part
			}
		}
		return joined(start)
	}
	return new(Value)
}

func joined(parts ...string) *Value {
	rest, isPlaced := strings.CutPrefix(strings.Join(parts, "/"), Placed)
	if isPlaced {
		return stringOf(Placed + path.Clean(rest))
	}
	return stringOf(path.Clean(rest))
}

// apply evaluates a function of the script, which is unknown to itself so that it can't recurse.
func (c *ToolConfig) apply(name string, function tree.Node, arguments []*Value) *Value {
	hidden := constants{}
	parameters := slices.Collect(function.Child("parameters").Named())
	if only := function.Child("parameter"); only.Exists() {
		parameters = []tree.Node{only}
	}
	for i, parameter := range parameters {
		pattern, value := cmp.Or(parameter.Child("pattern").Text(), parameter.Text()), new(Value)
		if i < len(arguments) && (i == len(arguments)-1 || !strings.HasPrefix(pattern, "...")) {
			value = arguments[i]
		}
		pattern = strings.TrimPrefix(pattern, "...")
		hidden[pattern], c.names[pattern] = c.names[pattern], value
	}
	delete(c.functions, name)
	result := c.value(function)
	c.functions[name] = function
	maps.Copy(c.names, hidden)
	return result
}
