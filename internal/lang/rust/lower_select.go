package rust

// This file lowers the select! of tokio and futures, whose arms bind names: `pattern = future => handler`.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// selectArm matches an outline. Its groups are the pattern, the future, the guard and the handler.
var selectArm = lazy.Regexp(`^\s*(?:biased\s*;)?(?:([^=]+)=([^=>,][^=,]*)(?:,\s*if\b(.+?))?|\s*(?:else|default|complete)\s*)=>\s*(\{\s*\}|[^,]+),?`)

// selectArms reads each arm as an `if let`, and reports whether the tokens had that form.
func (l *lowerer) selectArms(tokens *node) bool {
	source, outline := l.inside(tokens), l.outline(tokens)
	var text strings.Builder
	for at := 0; strings.TrimSpace(outline[at:]) != ""; {
		arm := selectArm().FindStringSubmatchIndex(outline[at:])
		if arm == nil {
			return false
		}
		text.WriteString(armAsStatement(source[at:at+arm[1]], arm[2:]))
		at += arm[1]
	}
	return l.reread("{"+text.String()+"}", tokens.Line(), func(root *node) { l.exprs(root) })
}

// armAsStatement keeps each part of an arm on its line.
func armAsStatement(arm string, groups []int) string {
	var text strings.Builder
	at := 0
	write := func(before string, group int, after string) {
		if start, end := groups[2*group], groups[2*group+1]; start >= 0 {
			text.WriteString(strings.Repeat("\n", strings.Count(arm[at:start], "\n")) + before + arm[start:end] + after)
			at = end
		}
	}
	write("if let ", 0, "=")
	write("(", 1, ").await")
	write("&& (", 2, ")")
	write("{", 3, "}")
	return text.String()
}

// outline returns the inside of a token tree on one line, without comments or what brackets and quotes hold.
func (l *lowerer) outline(tokens *node) string {
	text, offset := []byte(l.inside(tokens)), tokens.Start()+1
	for n := range tokens.Children() {
		if kind := l.Kind(n); kind == "token_tree" || strings.HasSuffix(kind, "string_literal") || kind == "char_literal" {
			for i := n.Start() + 1; i < min(n.End()-1, offset+len(text)); i++ {
				text[i-offset] = ' '
			}
		}
	}
	return commentOrBreak().ReplaceAllStringFunc(string(text), func(found string) string { return strings.Repeat(" ", len(found)) })
}

var commentOrBreak = lazy.Regexp(`//.*|(?s:/\*.*?\*/)|\n`)
