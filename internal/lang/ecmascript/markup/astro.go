package markup

import "strings"

const fence = "---"

// frontmatter reads the script between two fences, which only comments may precede.
func (r *reader) frontmatter() {
	for r.skipSpace(); strings.HasPrefix(r.rest(), "<!--") && strings.Contains(r.rest(), "-->"); r.skipSpace() {
		r.at += strings.Index(r.rest(), "-->") + len("-->")
	}
	if !strings.HasPrefix(r.rest(), fence) {
		return
	}
	start := r.at + len(fence)
	end := fenceAfter(r.text, start)
	if end == len(r.text) {
		r.fail(r.at)
	}
	r.Scripts = append(r.Scripts, Script{Part: r.part(r.span(start, end)), Lang: "ts"})
	r.at = min(end+len(fence), len(r.text))
}

// fenceAfter prefers a fence that is in no string or comment. Broken code may leave none.
func fenceAfter(text string, start int) int {
	s := scanner{text: text, at: start}
	for token := s.next(); token != ""; token = s.next() {
		if strings.HasPrefix(text[s.start:], fence) {
			return s.start
		}
	}
	return min(start+indexOrEnd(text[start:], "\n"+fence)+1, len(text))
}

func (r *reader) astroElement(t *tag, f *frame) {
	f.isLiteral = t.has("is:raw")
	switch line := r.line(t.start); {
	case t.name == "Astro.self":
		r.mark(MarkSelf, Part{"", line})
	case t.name != "Fragment" && namesVariable(t.name):
		r.mark(MarkComponent, Part{t.name, line})
	}
	for _, a := range t.attributes {
		for _, code := range a.codes {
			r.value(code...)
		}
	}
}

// astroTemplate reads a value in backticks, which is a template literal.
func (r *reader) astroTemplate(a *attribute) {
	s := scanner{text: r.text, at: r.at}
	for token := s.next(); token != "" && len(s.braces) > 0; {
		token = s.next()
	}
	if s.at == len(r.text) || len(s.braces) > 0 {
		r.retreat(r.at, r.lineEnd(r.at))
		return
	}
	a.codes = [][]Part{{r.part(r.span(r.at, s.at))}}
	r.at, r.retreats = s.at, r.retreats+s.retreats
}

// maxNesting bounds the recursion through expressions and the markup inside them.
const maxNesting = 100

func (r *reader) startsMarkup(text string) bool {
	return r.startsTag(text) || strings.HasPrefix(text, "<!--")
}

// astroMarkup reads the elements that stand for a value inside an expression. It
// returns their code as the items of a list, with its closing bracket.
func (r *reader) astroMarkup() (code []Part) {
	outerSteps, outerFloor := r.Steps, r.floor
	r.Steps, r.floor = nil, len(r.frames)
	r.nesting++
	for r.hasMore() && (len(r.frames) > r.floor || r.startsMarkup(r.rest()) || r.rest()[0] == '{') {
		r.next()
		r.skipSpace()
	}
	r.closeDownTo(r.floor)
	r.nesting--
	for _, step := range r.Steps {
		code = append(code, step.Parts...)
	}
	r.Steps, r.floor = outerSteps, outerFloor
	return append(code, Part{"]", r.line(r.at)})
}
