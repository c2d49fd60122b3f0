package markup

import (
	"strconv"
	"strings"
)

// A svelteFrame is what only Svelte keeps in a frame.
type svelteFrame struct {
	// branchCloser is the start of closer that ends the present branch of a block.
	branchCloser string
	isLastBranch bool
	// blank is the index, plus one, of an empty step at the start of an element. It
	// becomes a '{' once something is declared in the element.
	blank       int
	isComponent bool
	// lets are the names that a component gives to its default slot. hidesLets marks a
	// child that fills another slot, and so doesn't see them.
	lets      []Part
	hidesLets bool
	// snippet is the name and the parameters of a snippet.
	snippet span
}

func (f *frame) isBlock() bool { return strings.HasPrefix(f.name, "#") }

func (r *reader) svelteElement(t *tag, f *frame) {
	f.isComponent = namesVariable(t.name) || t.name == "svelte:component" || t.name == "svelte:self" || t.name == "svelte:boundary"
	// What fills a named slot sees that slot's names. Any other component's are for its children.
	seesOwnNames := !f.isComponent || t.has("slot")
	if t.has("slot") && len(r.frames) > 0 && r.top().lets != nil {
		parent := r.top()
		r.emit(parent.closer, t.start)
		parent.closer, parent.blank, f.hidesLets = "", 0, true
	}
	if seesOwnNames {
		r.openLets(r.svelteLets(t), f)
	}
	if namesVariable(t.name) {
		r.mark(MarkComponent, Part{t.name, r.line(t.start)})
	} else if t.name == "svelte:self" {
		r.mark(MarkSelf, Part{"", r.line(t.start)})
	}
	for _, a := range t.attributes {
		r.svelteAttribute(t, a, f.isComponent)
	}
	if !seesOwnNames {
		lets := r.svelteLets(t)
		r.openLets(lets, f)
		if sizeOf(lets) <= maxRepeated {
			f.lets = lets
		}
	}
	if !t.isEmpty {
		r.add(Step{})
		f.blank = len(r.Steps)
	}
}

func (r *reader) svelteLets(t *tag) (lets []Part) {
	for _, a := range t.attributes {
		name, ok := strings.CutPrefix(a.name, "let:")
		if !ok {
			continue
		}
		names := Part{name, r.line(a.start)}
		if len(a.codes) == 1 && len(a.codes[0]) == 1 {
			names = a.codes[0][0]
		}
		lets = append(lets, names)
	}
	return lets
}

// maxRepeated bounds the let: names that are bound again after each named slot. More stay bound in those slots.
const maxRepeated = 256

func sizeOf(code []Part) (size int) {
	for _, part := range code {
		size += len(part.Text) + 1
	}
	return size
}

// openLets binds all of an element's let: names in one scope.
func (r *reader) openLets(lets []Part, f *frame) {
	if len(lets) == 0 {
		return
	}
	parts := []Part{{MarkScope + "(" + Unknown + ",(", lets[0].Line}}
	for _, names := range lets {
		parts = append(parts, names, Part{",", names.Line})
	}
	r.add(Step{Parts: append(parts, Part{")=>{", lets[0].Line}), After: closeScope, Spare: MarkScope + "(0,()=>{", IsWritten: true})
	f.closer += closeScope
}

// svelteClosed finishes an element or a block that has ended.
func (r *reader) svelteClosed(f frame) {
	if f.hidesLets {
		r.openLets(r.top().lets, r.top())
	}
	r.declareSnippet(f)
}

func (r *reader) svelteAttribute(t *tag, a attribute, onComponent bool) {
	directive, target, _ := strings.Cut(a.name, ":")
	target, _, _ = strings.Cut(target, "|")
	switch {
	case directive == "let":
		return
	case !isPath(target):
	case isAmong(" use transition in out animate ", directive):
		r.value(Part{target + "()", r.line(a.start)})
	case isAmong(" bind class style ", directive) && a.value.text == "":
		r.value(Part{target, r.line(a.start)})
	}
	for _, code := range a.codes {
		if len(code) == 0 {
			continue
		}
		name, text := a.name, strings.TrimSpace(code[0].Text)
		if name == "" && isPath(text) {
			name = text
		}
		switch {
		case name == "" && strings.HasPrefix(text, "@attach"):
			code[0].Text = strings.Replace(code[0].Text, "@attach", "", 1)
			r.mark(MarkHandler, code...)
		case directive == "on" || isCallbackName(name) && !onComponent && t.name != "slot":
			r.mark(MarkHandler, code...)
		case isCallbackName(name) || name == "this" && t.name == "svelte:component":
			r.mark(MarkMaybe, code...)
		default:
			r.value(code...)
		}
	}
}

// svelteBraces reads an expression, or a tag such as {#if x}, {:else}, {/if} or {@html x}.
func (r *reader) svelteBraces() {
	open := r.at
	r.at++
	r.skipSpace()
	keyword := ""
	if rest := r.rest(); rest != "" && strings.IndexByte("#:/@", rest[0]) >= 0 && commentLength(rest) == 0 {
		keyword = rest[:1+wordLength(rest[1:])]
	}
	start := r.at + len(keyword)
	code := span{start: start}
	if r.codeFrom(open, start) != nil {
		code = r.span(start, r.at-1)
	}
	switch {
	case keyword == "@const":
		r.svelteDeclaration("const", code)
	case keyword == "" && isAmong(" const let ", code.text[:wordLength(code.text)]):
		r.svelteDeclaration("", code)
	case keyword == "" || keyword[0] == '@':
		r.value(r.part(code))
	case keyword[0] == '#':
		r.svelteOpen(frame{name: keyword, start: open}, code)
	case keyword[0] == ':':
		r.svelteBranch(keyword, code)
	case r.open["#"+keyword[1:]] > 0:
		r.reach("#" + keyword[1:])
		r.closeTop()
	default:
		r.fail(open)
	}
}

func (r *reader) svelteDeclaration(keyword string, code span) {
	r.needBlock()
	r.statement(keyword, []Part{r.part(code)}, "")
}

// needBlock keeps what is declared next from being seen outside the innermost element.
func (r *reader) needBlock() {
	if len(r.frames) == 0 || r.top().blank == 0 {
		return
	}
	f := r.top()
	r.Steps[f.blank-1].Parts = []Part{{"{", r.line(f.start)}}
	f.blank, f.closer = 0, closeBlock+f.closer
}

// awaited holds the value of an {#await} for its {:then}.
const awaited = "__awaited"

func (r *reader) svelteOpen(f frame, code span) {
	f.closer = closeScope
	switch f.name {
	case "#if":
		r.openIf("if", r.part(code))
		f.closer = closeBlock
	case "#each":
		r.svelteEach(code)
	case "#await":
		promise, names, isThen := cutAt(code, "then")
		branch := ":then"
		if !isThen {
			promise, names, _ = cutAt(code, "catch")
			branch = ":catch"
		}
		r.openScope(MarkAwait, r.part(promise), Part{"(" + awaited + ")", r.line(code.start)})
		r.svelteOutcome(branch, names)
		f.closer, f.branchCloser = closeScope+closeScope, closeScope
	case "#snippet":
		r.needBlock()
		f.snippet = code.from(len(code.text) - len(strings.TrimLeft(code.text, " \t\n")))
		parameters := r.part(f.snippet.from(wordLength(f.snippet.text)))
		parameters.Text = strings.TrimRight(parameters.Text, " \t\n")
		r.openScope(MarkScope, Part{Unknown, parameters.Line}, parameters)
	default:
		r.value(r.part(code))
		r.emit("{", f.start)
		f.closer = closeBlock
	}
	if f.branchCloser == "" {
		f.branchCloser = f.closer
	}
	r.push(f)
}

// svelteEach reads `items as item, index (key)`, where all but the items may be left out.
func (r *reader) svelteEach(code span) {
	var source, names span
	unnamed := ""
	if casts := outermost(code.text, "as"); len(casts) > 0 {
		last := casts[len(casts)-1]
		source, names = code.upTo(last), code.from(last+len("as"))
	} else {
		source, names, _ = cutAt(code, ",")
		unnamed = "__item,"
	}
	names, key, hasKey := cutAt(names, "(")
	parameters := r.part(names)
	parameters.Text = unnamed + parameters.Text
	r.openScope(MarkEach, r.part(source), inParentheses(parameters))
	if hasKey {
		r.statement("[(", []Part{r.part(key)}, "]")
	}
}

func (r *reader) svelteOutcome(keyword string, names span) {
	if keyword == ":then" {
		r.openScope(MarkScope, Part{awaited, r.line(names.start)}, inParentheses(r.part(names)))
	} else {
		r.openNames(r.part(names))
	}
}

func (r *reader) svelteBranch(keyword string, code span) {
	if r.open["#if"]+r.open["#each"]+r.open["#await"] == 0 {
		r.fail(code.start)
		return
	}
	for !r.top().isBlock() {
		r.closeTop()
	}
	f := r.top()
	r.emit(f.branchCloser, code.start)
	outerCloser, canElse := f.closer[len(f.branchCloser):], f.name == "#if" && !f.isLastBranch
	f.branchCloser = closeBlock
	condition := code.from(min(indexOrEnd(code.text, "if")+len("if"), len(code.text)))
	switch isLast := strings.TrimSpace(code.text) == ""; {
	case keyword != ":else":
		r.svelteOutcome(keyword, code)
		f.branchCloser, f.isLastBranch = closeScope, true
	case canElse && !isLast:
		r.openIf("else if", r.part(condition))
	case canElse:
		r.emit("else{", code.start)
		f.isLastBranch = true
	default:
		r.emit("{", code.start)
	}
	f.closer = f.branchCloser + outerCloser
}

// declareSnippet gives a snippet that has ended its name. The body stays outside
// that function, since a call in markup comes from the file.
func (r *reader) declareSnippet(f frame) {
	name := f.snippet.text[:wordLength(f.snippet.text)]
	if name == "" {
		return
	}
	first, last := r.line(f.start), r.line(max(r.at-1, f.start))
	r.add(Step{Parts: []Part{{"function " + name + "(){", first}, {closeBlock, last}}, IsWritten: true})
	if len(r.frames) == 0 || !r.top().isComponent { // else it is a prop of that component, and no node
		r.mark(MarkSnippet, Part{name + "," + strconv.Quote("snippet "+f.snippet.text), first})
	}
}
