package manifest

import (
	"bytes"
	"slices"
	"strings"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

// Gradle is what a build script or a settings script states.
type Gradle struct {
	// Projects are those that it depends on, as "a:b" for project(":a:b") and "a.b" for projects.a.b.
	Projects []string
	// Libraries are those that its main code needs, as "group:artifact".
	Libraries []string
	// IsWorkspace says that it includes other projects.
	IsWorkspace bool

	settings constants
	depth    int // of braces
}

var (
	kotlinGrammar = tree.Grammar{Language: kotlin.Language}
	rubyGrammar   = tree.Grammar{Language: ruby.Language}
)

// ParseGradle reads a script in Kotlin or in Groovy, as its name says, or a gradle.properties.
func ParseGradle(name string, text []byte) *Gradle {
	g := &Gradle{settings: constants{}}
	if strings.HasSuffix(name, ".properties") {
		properties, _ := INI(text) // a line that is no setting says nothing
		for _, property := range properties.items {
			g.settings[property.Key] = property
		}
	} else if strings.HasSuffix(name, ".kts") {
		g.parse(&kotlinGrammar, text)
	} else {
		g.parse(&rubyGrammar, groovyAsRuby(text))
	}
	return g
}

// Setting returns the string that the script gives to a name such as version or rootProject.name.
// A setting inside braces is some task's or plugin's.
func (g *Gradle) Setting(name string) string { return g.settings[name].Text() }

// groovyToken matches strings and comments, and then what Ruby would take for the start of something long.
var groovyToken = lazy.Regexp(`(?s:""".*?"""|'''.*?'''|/\*.*?\*/)|//.*|"(?:\\.|\$\{[^}\n]*\}|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` +
	`\b(?:def|if|else|for|in|while|do|case|class|module|begin|end|when|unless|until|alias)\b|[ \t]+[:(]|<<|->|[/%?#` + "`]")

// groovyAsRuby lets Ruby's grammar read Groovy, for which Compass has none. A build script is made of
// calls without parentheses, named arguments, blocks and strings, which the two languages write alike.
func groovyAsRuby(text []byte) []byte {
	return groovyToken().ReplaceAllFunc(text, func(token []byte) []byte {
		switch {
		case bytes.HasPrefix(token, []byte(`"""`)) || bytes.HasPrefix(token, []byte("'''")):
			return []byte(`"$"`)
		case token[0] == '"' && bytes.ContainsAny(token, "$#"): // only what comes before is known
			return slices.Concat(token[:bytes.IndexAny(token, "$#")], []byte(`$"`))
		case token[0] == '"' || token[0] == '\'':
			return token
		case token[0] == ' ' || token[0] == '\t': // a space changes what a colon or a parenthesis means
			return token[len(token)-1:]
		case token[0] >= 'a' && string(token) != "def":
			return append([]byte("_"), token...)
		}
		return []byte(" ")
	})
}

// parse reads the outermost blocks apart if there is a syntax error, which could swallow all that follows it.
func (g *Gradle) parse(grammar *tree.Grammar, text []byte) {
	whole := true
	root := grammar.Parse(text, func(int, string) { whole = false })
	defer root.Close()
	if whole {
		g.read(root)
		return
	}
	for part := range bytes.SplitAfterSeq(text, []byte("\n}\n")) {
		g.depth = 0
		block := grammar.Parse(part, func(int, string) {})
		g.read(block)
		block.Close()
	}
}

// read counts braces itself, so that a syntax error doesn't lift a setting out of its block.
func (g *Gradle) read(n tree.Node) {
	var arguments []tree.Node
	switch n.Kind() {
	case "{":
		g.depth++
	case "}":
		g.depth--
	case "assignment":
		g.state(n.First().Text(), n.Last())
	case "property_declaration":
		g.state(n.Find("variable_declaration").First().Text(), n.Last())
	case "call", "call_expression", "navigation_expression":
		for argument := range n.Find("argument_list", "value_arguments").Named() {
			if argument.Kind() == "pair" || argument.Kind() == "value_argument" {
				argument = argument.Last()
			}
			arguments = append(arguments, argument)
		}
		if accessor, ok := strings.CutPrefix(n.Text(), "projects."); ok && !strings.ContainsAny(accessor, "({ \n") {
			g.Projects = append(g.Projects, accessor)
			return
		}
	}
	if len(arguments) > 0 {
		g.call(n, arguments[0])
	}
	for child := range n.All() {
		g.read(child)
	}
}

func (g *Gradle) call(n, argument tree.Node) {
	name := n.Child("method").Text()
	if n.Kind() != "call" {
		name = n.First().Text()
	}
	switch text := g.text(argument); name[strings.LastIndexByte(name, '.')+1:] {
	case "project":
		if text != "" && !strings.Contains(text, "$") {
			g.Projects = append(g.Projects, strings.TrimPrefix(text, ":"))
		}
	case "api", "implementation":
		if parts := strings.Split(text, ":"); len(parts) > 1 && !strings.Contains(parts[0]+parts[1], "$") {
			g.Libraries = append(g.Libraries, parts[0]+":"+parts[1])
		}
	case "include":
		g.IsWorkspace = true
	case "group", "version", "description": // Groovy needs no equals sign
		if n.First().Text() == name {
			g.state(name, argument)
		}
	}
}

func (g *Gradle) state(name string, value tree.Node) {
	if text := g.text(value); g.depth == 0 && !strings.Contains(text, "$") {
		g.settings.set(name, &Value{Kind: String, Literal: text})
	}
}

// text returns a string with its templates as written, or "" for anything else.
func (g *Gradle) text(n tree.Node) string {
	if text := n.Text(); strings.HasPrefix(n.Kind(), "string") && len(text) >= 2 {
		return unescape(text[1 : len(text)-1])
	}
	return g.Setting(n.Text())
}
