package ruby

// The tree holds a heredoc's body as it does a comment: apart, and without children.
// So this file reads from its text the chain of names that starts each interpolation.

import (
	"regexp"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/facts"
)

var interpolation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[^\\])#\{\s*((?:@?[a-z_]\w*[?!]?|[A-Z]\w*(?:::[A-Z]\w*)*)(?:&?\.[a-z_]\w*[?!]?)*)`)
})

// pairHeredocs relies on the bodies' being in the order of the starts.
func (e *extractor) pairHeredocs(root *node) {
	var bodies []*node
	for i := range e.Tree.Extras {
		if extra := &e.Tree.Extras[i]; e.Kind(extra) == "heredoc_body" {
			bodies = append(bodies, extra)
		}
	}
	e.heredocs = make(map[*node]*node, len(bodies))
	var visit func(n *node)
	visit = func(n *node) {
		for ; n != nil && len(bodies) > 0; n = n.Next() {
			if e.Kind(n) == "heredoc_beginning" {
				e.heredocs[n], bodies = bodies[0], bodies[1:]
			}
			visit(n.First())
		}
	}
	visit(root)
}

func (e *extractor) heredoc(start *node) {
	body := e.heredocs[start]
	text, line, counted := e.Text(body), body.Line(), 0
	if strings.HasSuffix(e.Text(start), "'") || !strings.Contains(text, "#{") {
		return
	}
	for _, match := range interpolation().FindAllStringSubmatchIndex(text, -1) {
		line, counted = line+strings.Count(text[counted:match[2]], "\n"), match[2]
		e.chain(strings.Split(strings.ReplaceAll(text[match[2]:match[3]], "&", ""), "."), line)
	}
}

func (e *extractor) chain(names []string, line int) {
	call := func(callee expr) expr {
		result := e.Call(callee, 0)
		e.Refer(facts.Calls, e.owner, result, line)
		return result
	}
	var value expr
	switch first := names[0]; {
	case first == "self":
		value = e.selfValue()
	case first[0] == '@':
		value = e.readField(first)
	case first[0] <= 'Z':
		path := strings.Split(first, "::")
		value = e.constantIn(e.lexical, path[0], 0)
		for _, name := range path[1:] {
			value = e.Member(value, name, facts.AsType)
		}
		e.Refer(facts.UsesValue, e.owner, value, line)
	case e.isLocal(first):
		value = max(e.locals.Get(first), facts.Unknown)
	case strings.Contains(" if unless case begin yield super nil true false not defined? ", " "+first+" "):
		return
	default:
		value = call(e.ownMethod(first))
	}
	for _, name := range names[1:] {
		value = e.resultOf(name, value, call(e.Member(value, name, 0)), nil)
	}
}
