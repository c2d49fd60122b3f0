package markup

// This file reads what the three frameworks share: elements, comments and scripts.

import (
	"path"
	"slices"
	"strings"
)

type reader struct {
	Component
	framework Framework
	// text is the file up to the end of the section being read.
	whole, text string
	at          int
	newlines    []int

	frames []frame
	// open counts the frames by name, so that a stray end tag costs no search.
	open map[string]int
	// retreats counts the searches in this section that ran ahead and found no end.
	retreats int

	// followsIf says that the last step ended a Vue element with v-if.
	followsIf bool
	// skippedScript says that a <script> was passed over, because it is inside an element.
	skippedScript bool
	// nesting counts the Astro expressions around this point, and floor the frames outside them.
	nesting, floor int
}

// maxRetreats keeps reading linear: each retreat may have scanned the rest of the file.
const maxRetreats = 50

// A frame is an open element or block.
type frame struct {
	name  string // in lower case; a block's starts with '#'
	start int
	// closer is the code that ends the scopes that the frame has opened.
	closer string
	// isIf says that an `else` may follow closer.
	isIf bool
	// isLiteral says that braces and attributes inside it are plain text.
	isLiteral bool
	svelteFrame
}

// A span is a piece of the file.
type span struct {
	text  string
	start int
}

func (s span) from(at int) span { return span{s.text[at:], s.start + at} }
func (s span) upTo(at int) span { return span{s.text[:at], s.start} }

func newReader(text string, framework Framework) *reader {
	r := &reader{framework: framework, whole: text, text: text, open: map[string]int{}}
	for at := range len(text) {
		if text[at] == '\n' {
			r.newlines = append(r.newlines, at)
		}
	}
	if framework == Astro {
		r.frontmatter()
	}
	return r
}

func (r *reader) line(at int) int {
	before, _ := slices.BinarySearch(r.newlines, at)
	return before + 1
}

func (r *reader) part(s span) Part { return Part{s.text, r.line(s.start)} }

func (r *reader) span(start, end int) span { return span{r.text[start:end], start} }

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) lineEnd(at int) int { return at + indexOrEnd(r.text[at:], "\n") }

func indexOrEnd(text, wanted string) int {
	if at := strings.Index(text, wanted); at >= 0 {
		return at
	}
	return len(text)
}

// fail notes that what starts at an offset is broken.
func (r *reader) fail(at int) {
	if r.ErrorLine == 0 {
		r.ErrorLine = r.line(at)
	}
}

// retreat notes that what starts at an offset has no end, and goes on from another.
func (r *reader) retreat(at, resume int) {
	r.fail(at)
	r.retreats++
	r.at = resume
}

func (r *reader) hasMore() bool { return r.at < len(r.text) && r.retreats <= maxRetreats }

// section reads up to an offset, and closes all that is open there.
func (r *reader) section(end int) {
	r.text, r.retreats = r.whole[:end], 0
	for r.hasMore() {
		r.next()
	}
	if r.retreats > maxRetreats {
		r.fail(r.at)
	}
	// Svelte and Astro let elements go unclosed, but a script inside one was hardly meant.
	if len(r.frames) > 0 && (r.framework == Vue || r.skippedScript) {
		r.fail(r.frames[len(r.frames)-1].start)
	}
	r.closeDownTo(0)
	r.at = end
}

// next reads one tag, comment, expression or run of text.
func (r *reader) next() {
	switch rest := r.rest(); {
	case strings.HasPrefix(rest, "<!--"):
		if end := strings.Index(rest[2:], "-->"); end >= 0 {
			r.at += end + len("<!-->")
		} else {
			r.retreat(r.at, r.lineEnd(r.at))
		}
	case strings.HasPrefix(rest, "</"):
		r.endTag()
	case r.startsTag(rest):
		r.element()
	case rest[0] != '{' || r.isLiteral():
		r.at++
		for r.at < len(r.text) && r.text[r.at] != '<' && r.text[r.at] != '{' {
			r.at++
		}
	case r.framework == Vue:
		r.vueInterpolation()
	case r.framework == Svelte:
		r.svelteBraces()
	default:
		r.value(r.braces()...)
	}
}

func (r *reader) startsTag(text string) bool {
	return len(text) > 1 && text[0] == '<' && (isLetter(text[1]) || text[1] == '>' && r.framework == Astro)
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= 0x80 }

func isSpace(b byte) bool { return b == ' ' || b >= '\t' && b <= '\r' }

func (r *reader) isLiteral() bool {
	if len(r.frames) == 0 {
		return r.framework == Vue // it has markup only inside <template>
	}
	return r.top().isLiteral
}

func (r *reader) top() *frame { return &r.frames[len(r.frames)-1] }

func (r *reader) push(f frame) {
	r.frames = append(r.frames, f)
	r.open[f.name]++
}

func (r *reader) closeTop() {
	f := *r.top()
	r.frames = r.frames[:len(r.frames)-1]
	r.open[f.name]--
	r.close(f)
}

func (r *reader) close(f frame) {
	if f.closer != "" {
		r.emit(f.closer, r.at)
		r.followsIf = f.isIf
	}
	r.svelteClosed(f)
}

// closeDownTo closes the frames that have no end of their own, which only elements may lack.
func (r *reader) closeDownTo(count int) {
	for len(r.frames) > count {
		if r.top().isBlock() {
			r.fail(r.top().start)
		}
		r.closeTop()
	}
}

// reach closes the frames inside the innermost one with a name, which must be open.
func (r *reader) reach(name string) {
	for r.top().name != name {
		r.closeDownTo(len(r.frames) - 1)
	}
}

func (r *reader) endTag() {
	start := r.at
	r.at += len("</")
	name := strings.ToLower(r.name())
	r.skipSpace()
	if strings.HasPrefix(r.rest(), ">") {
		r.at++
	}
	if r.open[name] == 0 {
		if name == "script" {
			r.fail(start) // something has swallowed its start tag
		}
		return
	}
	for len(r.frames) > r.floor && r.top().name != name {
		r.closeDownTo(len(r.frames) - 1)
	}
	if len(r.frames) > r.floor {
		r.closeTop()
	}
}

func (r *reader) skipSpace() {
	for r.at < len(r.text) && isSpace(r.text[r.at]) {
		r.at++
	}
}

func (r *reader) element() {
	t := r.startTag()
	f := frame{name: strings.ToLower(t.name), start: t.start, isLiteral: len(r.frames) > 0 && r.isLiteral()}
	switch {
	case t.name == "script":
		r.script(t)
		return
	case r.framework == Vue && len(r.frames) == 0:
		if !r.vueBlock(t) {
			return
		}
	case f.isLiteral:
	case r.framework == Vue:
		r.vueElement(t, &f)
	case r.framework == Svelte:
		r.svelteElement(t, &f)
	default:
		r.astroElement(t, &f)
	}
	if t.name == "style" {
		r.rawText(t)
		t.isEmpty = true
	}
	if t.isEmpty {
		r.close(f)
	} else {
		r.push(f)
	}
}

// rawText reads what stands between a start tag and its end tag, where that is no markup.
func (r *reader) rawText(t *tag) span {
	if t.isEmpty {
		return span{start: r.at}
	}
	start := r.at
	r.at += indexOrEnd(r.rest(), "</"+t.name)
	body := r.span(start, r.at)
	if r.at == len(r.text) {
		r.fail(t.start)
	}
	r.at = min(r.at+indexOrEnd(r.rest(), ">")+1, len(r.text))
	return body
}

func (r *reader) script(t *tag) {
	s := Script{Part: r.part(r.rawText(t)), Lang: "js", Src: t.value("src"), IsSetup: t.has("setup"), IsApart: r.framework == Astro}
	if len(r.frames) > 0 && (!s.IsApart || r.isLiteral()) {
		r.skippedScript = true
		if r.framework == Svelte {
			for _, a := range t.attributes {
				r.svelteAttribute(t, a, false)
			}
		}
		return
	}
	if s.IsApart {
		r.astroElement(t, &frame{})
		s.Lang = "ts"
		// With any other attribute Astro leaves the tag as it is, and src is then a URL.
		if len(t.attributes) > 1 || strings.HasPrefix(s.Src, "/") || strings.Contains(s.Src, ":") || strings.HasPrefix(s.Src, "{") {
			s.Src = ""
		}
	}
	for _, name := range []string{"lang", "type"} {
		switch path.Base(strings.ToLower(t.value(name))) {
		case "ts", "typescript":
			s.Lang = "ts"
		case "tsx":
			s.Lang = "tsx"
		case "js", "jsx", "javascript", "module", "babel", "partytown", ".":
		default:
			return
		}
	}
	r.Scripts = append(r.Scripts, s)
}
