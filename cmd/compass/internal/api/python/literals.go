package python

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

// literal returns a literal's text, as introspect.py words it, and its type.
func literal(n tree.Node) (text, typ string) {
	switch n.Kind() {
	case "none":
		return "None", "None"
	case "true", "false":
		return n.Text(), "bool"
	case "integer":
		if number, err := strconv.ParseInt(n.Text(), 0, 64); err == nil {
			return strconv.FormatInt(number, 10), "int"
		}
		return n.Text(), "int"
	case "float":
		number, _ := strconv.ParseFloat(strings.ReplaceAll(n.Text(), "_", ""), 64)
		if number == math.Trunc(number) && number < 1e16 {
			return strconv.FormatFloat(number, 'f', 1, 64), "float"
		}
		return strconv.FormatFloat(number, 'g', -1, 64), "float"
	case "unary_operator":
		if text, typ := literal(n.Child("argument")); text != "" && n.Has("-") {
			return "-" + text, typ
		}
	case "parenthesized_expression":
		return literal(n.First())
	case "string", "concatenated_string":
		prefix, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(n.Text()), "'", `"`), `"`)
		if strings.Contains(prefix, "f") {
			return "", "str"
		} else if strings.Contains(prefix, "b") {
			return "b" + quote(manifest.PythonString(n)), "bytes"
		}
		return quote(manifest.PythonString(n)), "str"
	case "list", "list_comprehension", "set", "set_comprehension", "tuple":
		return "", strings.TrimSuffix(n.Kind(), "_comprehension")
	case "dictionary", "dictionary_comprehension":
		return "", "dict"
	}
	return "", ""
}

func quote(value string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSpace(text.String())
}

// docstring does as inspect.cleandoc.
func docstring(body tree.Node) string {
	if body.First().Kind() != "expression_statement" {
		return ""
	}
	lines := strings.Split(strings.ReplaceAll(manifest.PythonString(body.First().First()), "\t", "        "), "\n")
	margin := math.MaxInt
	for _, line := range lines[1:] {
		if text := strings.TrimLeft(line, " "); text != "" {
			margin = min(margin, len(line)-len(text))
		}
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(margin, len(lines[i])):]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
