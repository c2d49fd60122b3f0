package cfamily

import (
	"sort"
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// code is what the tree has told of one body or initialiser. Its tokens have the last
// word, since macros and #if hide some of them from the grammar.
type code struct {
	open   bool
	sites  map[int]site // by the offset of the callee's name
	locals map[string]bool
}

// A site without a call is a name before a bracket that is known to be none.
type site struct {
	from         facts.DeclID
	callee, call facts.ExprID
}

func (c *code) declares(name string) {
	if c.open {
		c.locals[name] = true
	}
}

func (x *extractor) site(name *node, callee, call facts.ExprID) {
	if x.code.open && name != nil {
		x.code.sites[name.Start()] = site{x.at.parent, callee, call}
	}
}

func (x *extractor) notCalled(name *node) { x.site(name, facts.None, facts.None) }

// lowerCode runs lower, which covers the nodes from first to last, and then records their calls.
func (x *extractor) lowerCode(first, last *node, lower func()) {
	if x.code.open {
		lower()
		return
	}
	x.code = code{true, map[int]site{}, map[string]bool{}}
	lower()
	if len(x.callables) > 0 {
		x.refer(facts.UsesType, x.Custom(opLocals, x.text(strings.Join(x.callables, " "))), first.Line())
		x.callables = nil
	}
	tokens := x.source.Tokens
	at := func(offset int) int {
		return sort.Search(len(tokens), func(i int) bool { return int(tokens[i].Start) >= offset })
	}
	x.sweep(tokens[at(first.Start()):max(at(first.Start()), at(last.End()))])
	x.code.open = false
}

func (x *extractor) sweep(tokens []preproc.Token) {
	use, start, end := facts.None, 0, 0
	for i := range tokens {
		t := &tokens[i]
		isFree := t.Kind == preproc.Word && !x.isLocalName(t.Text) && !isMember(tokens, i)
		if i >= end && isFree {
			start, end = i, endOfUse(tokens, i)
			use = x.Custom(opUse, x.text(x.spellUse(tokens[start:end])))
			x.refer(facts.UsesType, use, int(t.Line))
		}
		s, known := x.code.sites[int(t.Start)]
		if !known && isFree && i+1 < len(tokens) && tokens[i+1].Text == "(" && (i == 0 || tokens[i-1].Text != "::" && tokens[i-1].Text != "~" || !x.source.IsCPP) {
			s = site{from: x.at.parent, callee: x.unqualified(t.Text, 0)}
			s.call = x.Call(s.callee, 0, x.Spread(facts.Unknown))
		}
		if s.call == facts.None {
			continue
		}
		if i < end {
			s.call = x.Call(s.callee, inUse, s.call, x.Pick(use, i-start, facts.None))
		}
		x.refs = append(x.refs, facts.Ref{Kind: facts.Calls, From: s.from, Target: s.call, Line: t.Line})
	}
}

// inUse marks the Call that places a call within a use; see opUse.
const inUse = facts.LanguageMode

func (x *extractor) isLocalName(name string) bool {
	found, ok := x.locals.Lookup(name)
	return ok && found.isVariable || x.code.locals[name]
}

func isMember(tokens []preproc.Token, i int) bool {
	return i > 0 && (tokens[i-1].Text == "." || tokens[i-1].Text == "->")
}

// endOfUse returns the index past a word and all the bracketed lists that follow it.
func endOfUse(tokens []preproc.Token, word int) int {
	end := word + 1
	for depth := 0; end < len(tokens) && (depth > 0 || tokens[end].Text == "("); end++ {
		if text := tokens[end].Text; text == "(" {
			depth++
		} else if text == ")" {
			depth--
		}
	}
	return end
}

// spellUse keeps the tokens and their lines, marks locals and empties strings.
func (x *extractor) spellUse(tokens []preproc.Token) string {
	if len(tokens) == 1 {
		return tokens[0].Text
	}
	var text strings.Builder
	for i := range tokens {
		t := &tokens[i]
		if i > 0 {
			text.WriteByte(' ')
			text.WriteString(strings.Repeat("\n", int(t.Line-tokens[i-1].Line)))
		}
		switch {
		case t.Kind == preproc.Quoted:
			text.WriteString(`""`)
		case t.Kind == preproc.Word && x.isLocalName(t.Text):
			text.WriteString(preproc.LocalMark + t.Text)
		default:
			text.WriteString(t.Text)
		}
	}
	return text.String()
}
