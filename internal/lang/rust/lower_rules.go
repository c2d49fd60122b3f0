package rust

// This file lowers a macro_rules definition, for the calls that its users make through it.
//
// The macro is a Namespace named "name!". Each of its Params is one rule: the Name is a regular
// expression for the shape of the arguments, and the Type a Tuple of the sites in the body.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	// metaPrefix starts the name that stands for a $variable in a body.
	metaPrefix = "__meta_"
	// manyPrefix does so inside a repetition, where it may stand for any number of tokens.
	manyPrefix = metaPrefix + "_"
	// unknownShape is that of arguments which are too many, or which a repetition makes.
	unknownShape = "?"
	// groupShape stands for all that is in brackets.
	groupShape = "()"
	maxShape   = 200
)

// macroToken matches a comment, a string, a character, a word or an operator.
var macroToken = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|b?r#+".*?"#+|b?r"[^"]*"|b?"(?:[^"\\]|\\.)*"|b?'(?:\\.[^']*|[^'\\])'|['$]?[\pL\pN_]+|::|=>|\S`)

// A tokenTree is a token, or an opening bracket with the tokens inside it.
type tokenTree struct {
	text   string
	inside []tokenTree
}

func (t tokenTree) isGroup() bool { return t.text == "(" || t.text == "[" || t.text == "{" }

// maxTokenDepth bounds the nesting of brackets.
const maxTokenDepth = 200

// tokenTrees leaves out comments, and the contents of strings, which may be secrets. It returns nil for bad brackets.
func tokenTrees(text string) []tokenTree {
	open := []tokenTree{{}}
	for _, token := range macroToken().FindAllString(text, -1) {
		t := tokenTree{text: token}
		switch {
		case strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*"):
			continue
		case t.isGroup():
			if open = append(open, t); len(open) > maxTokenDepth {
				return nil
			}
			continue
		case token == ")" || token == "]" || token == "}":
			if len(open) == 1 {
				return nil
			}
			t, open = open[len(open)-1], open[:len(open)-1]
		case strings.HasSuffix(token, "'") || strings.Contains(token, `"`):
			t.text = `""`
		}
		open[len(open)-1].inside = append(open[len(open)-1].inside, t)
	}
	return open[0].inside
}

// repetition reads `$( … ) separator *` at the start of some tokens. Its size is zero where there is none.
func repetition(tokens []tokenTree) (separator, count string, size int) {
	if len(tokens) < 3 || tokens[0].text != "$" || tokens[1].text != "(" {
		return "", "", 0
	}
	for i := 2; i < min(len(tokens), 5); i++ {
		if text := tokens[i].text; text == "*" || text == "+" || text == "?" {
			return separator, text, i + 1
		}
		separator += tokens[i].text
	}
	return "", "", 0
}

// shapeOf spells the outermost tokens of a macro's arguments, each with a space after it.
func shapeOf(tokens []tokenTree) string {
	if len(tokens) > maxShape {
		return unknownShape
	}
	var shape strings.Builder
	for _, t := range tokens {
		switch {
		case strings.HasPrefix(t.text, manyPrefix):
			return unknownShape
		case t.isGroup():
			t.text = groupShape
		case t.text[0] >= '0' && t.text[0] <= '9':
			t.text = `""`
		}
		shape.WriteString(t.text + " ")
	}
	return shape.String()
}

// patternOf returns the regular expression for the shapes that a rule's matcher may take.
func patternOf(tokens []tokenTree) string {
	var pattern strings.Builder
	for len(tokens) > 0 {
		separator, count, size := repetition(tokens)
		switch t := tokens[0]; {
		case size > 0 && separator != "":
			// The last item has no separator. To repeat the item for it would double the pattern at each level.
			pattern.WriteString("(?:" + patternOf(tokens[1].inside) + "(?:" + regexp.QuoteMeta(separator) + " )?)" + count)
		case size > 0:
			pattern.WriteString("(?:" + patternOf(tokens[1].inside) + ")" + count)
		case t.text[0] == '$' && len(tokens) > 2 && tokens[1].text == ":":
			size = 3
			pattern.WriteString(fragmentPattern(tokens[2].text))
		default:
			size = 1
			pattern.WriteString(regexp.QuoteMeta(shapeOf(tokens[:1])))
		}
		tokens = tokens[size:]
	}
	return pattern.String()
}

func fragmentPattern(kind string) string {
	const operand = `(?:(?:[^ ,;:@=]+|::|=) )`
	switch kind {
	case "tt":
		return `\S+ `
	case "ident":
		return `[\pL_]\S* `
	case "literal":
		return `(?:- )?(?:""|true|false|` + metaPrefix + `\S+) `
	case "vis":
		return `(?:pub (?:\(\) )?)?`
	case "item", "stmt":
		return `.+`
	}
	return operand + "+"
}

// transcribe writes a body as code, with each repetition once. It reports false for a body that declares
// something: its calls are that item's, and its names hide the user's.
func transcribe(code *strings.Builder, tokens []tokenTree, prefix string) bool {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		separator, _, size := repetition(tokens[i:])
		switch {
		case size > 0:
			inside := tokens[i+1].inside
			if i += size - 1; !transcribe(code, inside, manyPrefix) {
				return false
			}
			if separator == ";" {
				code.WriteString(separator)
			}
		case t.isGroup():
			code.WriteString(t.text)
			if !transcribe(code, t.inside, prefix) {
				return false
			}
			code.WriteByte(")]}"[strings.Index("([{", t.text)])
		case slices.Contains([]string{"fn", "impl", "struct", "enum", "trait", "mod", "use", "const", "static", "type", "extern", "macro_rules"}, t.text):
			return false
		case t.text == "$crate":
			code.WriteString(" crate ")
		case len(t.text) > 1 && t.text[0] == '$':
			code.WriteString(" " + prefix + t.text[1:] + " ")
		case len(t.text) == 1 && !isWordRune(rune(t.text[0])): // it may be half of an operator
			code.WriteString(t.text)
		default:
			code.WriteString(" " + t.text + " ")
		}
	}
	return true
}

// macroRules declares a macro whose rules make calls.
func (l *lowerer) macroRules(n *node, attrs *attributes) {
	tokens := tokenTrees(l.Text(n))
	if len(tokens) < 4 || l.macros.sites != nil {
		return
	}
	d := facts.Decl{Name: tokens[2].text + macroMark, Kind: facts.Namespace, Parent: l.owner}
	if attrs.has("macro_export") {
		d.Flags = facts.Exported
	}
	for rule := tokens[3].inside; len(rule) >= 3; rule = rule[min(4, len(rule)):] {
		d.Params = append(d.Params, facts.Param{Name: patternOf(rule[0].inside), Type: l.Tuple(l.sitesOf(rule[2].inside, n)...)})
	}
	l.Declare(d)
}

// sitesOf lowers a rule's body, and returns its calls and its uses of macros rather than recording them.
func (l *lowerer) sitesOf(body []tokenTree, n *node) (sites []facts.ExprID) {
	var code strings.Builder
	if !transcribe(&code, body, metaPrefix) || !strings.ContainsAny(code.String(), "(!") {
		return nil
	}
	l.macros.sites = &sites
	l.reread("{"+code.String()+"}", n.Line(), func(root *node) { l.exprs(root) })
	l.macros.sites = nil
	return sites
}

// noteMacroUse records that the macros of a module or a crate are in scope here, if an attribute says so.
func (l *lowerer) noteMacroUse(module facts.ExprID, attrs *attributes) {
	if attrs.has("macro_use") {
		l.Declare(facts.Decl{Name: macroUseName, Kind: facts.Field, Parent: l.scope, Type: module})
	}
}

// useMacro records the use of a macro in a body.
func (l *lowerer) useMacro(n *node) {
	path, qualifier := l.Child(n, "macro"), facts.None
	if left := l.Child(path, "path"); left != nil {
		qualifier = l.path(left, facts.AsQualifier, site{})
	}
	shape := unknownShape
	if arguments := l.inside(l.Find(n, "token_tree")); len(arguments) <= maxShapedBytes {
		shape = shapeOf(tokenTrees(arguments))
	}
	use := l.Custom(opMacro, l.Literal(facts.None, l.head(path)+macroMark), l.Literal(facts.None, shape), qualifier, l.scopeExpr)
	l.refer(facts.UsesType, use, n)
}

const maxShapedBytes = 2000
