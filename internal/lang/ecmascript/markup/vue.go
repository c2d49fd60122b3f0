package markup

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// vueBlock reads an outermost block other than a script, and reports whether markup follows.
func (r *reader) vueBlock(t *tag) bool {
	if lang := t.value("lang"); t.name == "template" && (lang == "" || lang == "html") {
		return true
	}
	switch body := r.rawText(t); t.name {
	case "style":
		r.vueStyle(body)
	case "template": // Pug, say, whose calls count as one that is unresolved
		r.emit(Unknown+"();", t.start)
	}
	return false
}

var styleBinding = lazy.Regexp(`(?s)/\*.*?\*/|v-bind\s*\(\s*(?:'([^']*)'|"([^"]*)"|([\w$.]+))\s*\)`)

// vueStyle reads the expressions in v-bind().
func (r *reader) vueStyle(style span) {
	if !strings.Contains(style.text, "v-bind") {
		return
	}
	for _, match := range styleBinding().FindAllStringSubmatchIndex(style.text, -1) {
		if end := max(match[3], match[5], match[7]); end >= 0 {
			r.value(r.part(style.upTo(end).from(max(match[2], match[4], match[6]))))
		}
	}
}

var entity = lazy.Regexp(`&#?\w+;`)

// vueCode decodes only whole entities, since HTML would also take the "&copy" of a&&copy.
func (r *reader) vueCode(code span) Part {
	p := r.part(code)
	if strings.Contains(p.Text, "&") && strings.Contains(p.Text, ";") {
		p.Text = entity().ReplaceAllStringFunc(p.Text, func(name string) string {
			if decoded := html.UnescapeString(name); decoded != "\n" && !strings.HasSuffix(decoded, ";") {
				return decoded
			}
			return name
		})
	}
	return p
}

func (r *reader) vueInterpolation() {
	start := r.at
	if !strings.HasPrefix(r.rest(), "{{") {
		r.at++
		return
	}
	code, _, isClosed := strings.Cut(r.rest()[2:], "}}")
	if _, later, _ := strings.Cut(code, "\n"); !isClosed || strings.Contains(later, "{{") {
		r.retreat(start, start+len("{{"))
		return
	}
	r.at += len("{{") + len(code) + len("}}")
	r.value(r.vueCode(span{code, start + len("{{")}))
}

// directiveOf splits v-name:argument.modifier, and the short forms of it.
func directiveOf(attribute string) (name, argument string) {
	if attribute == "" {
		return "", ""
	}
	switch argument = attribute[1:]; attribute[0] {
	case ':', '.':
		name = "bind"
	case '@':
		name = "on"
	case '#':
		name = "slot"
	default:
		rest, ok := strings.CutPrefix(attribute, "v-")
		if !ok {
			return "", ""
		}
		name, argument, _ = strings.Cut(rest, ":")
		name, _, _ = strings.Cut(name, ".")
	}
	if strings.HasPrefix(argument, "[") {
		return name, argument[:strings.LastIndexByte(argument, ']')+1]
	}
	argument, _, _ = strings.Cut(argument, ".")
	return name, argument
}

func (r *reader) vueElement(t *tag, f *frame) {
	if t.has("v-pre") {
		f.isLiteral = true
		return
	}
	r.vueControl(t, f)
	for _, a := range t.attributes { // Vue 2's slots, whose names the element itself sees
		if a.name == "slot-scope" || a.name == "scope" && t.name == "template" {
			r.openNames(r.vueCode(a.value))
			f.closer = closeScope + f.closer
		}
	}
	if is, ok := strings.CutPrefix(t.value("is"), "vue:"); ok {
		r.markName(MarkTag, is, t.start)
	} else if !isAmong(nativeElements, t.name) && !isAmong(vueElements, t.name) {
		r.markName(MarkTag, t.name, t.start)
	}
	for _, a := range t.attributes {
		r.vueAttribute(t, a)
	}
	for _, a := range t.attributes {
		if name, _ := directiveOf(a.name); name == "slot" && a.value.text != "" {
			r.openNames(r.vueCode(a.value))
			f.closer = closeScope + f.closer
		}
	}
}

// vueControl opens what v-if and v-for put around an element.
func (r *reader) vueControl(t *tag, f *frame) {
	condition, isIf := t.find("v-if")
	keyword := "if"
	if !isIf {
		if condition, isIf = t.find("v-else-if"); r.followsIf {
			keyword = "else if"
		}
	}
	loop, isLoop := t.find("v-for")
	switch {
	case isIf && isLoop:
		// Vue 2 tests inside the loop. Vue 3 tests outside it, where the loop's names are an error.
		r.emit(keyword+"(0){", t.start)
		r.vueLoop(loop)
		r.openIf("if", r.vueCode(condition.value))
		f.closer, f.isIf = closeBlock+closeScope+closeBlock, true
		return
	case isIf:
		r.openIf(keyword, r.vueCode(condition.value))
		f.closer, f.isIf = closeBlock, true
	case t.has("v-else") && r.followsIf:
		r.emit("else{", t.start)
		f.closer = closeBlock
	}
	if isLoop {
		r.vueLoop(loop)
		f.closer = closeScope + f.closer
	}
}

func (r *reader) vueLoop(loop attribute) {
	names, source, ok := cutAt(loop.value, "in")
	if earlier, rest, isOf := cutAt(loop.value, "of"); isOf && (!ok || rest.start < source.start) {
		names, source = earlier, rest
	}
	parameters := r.vueCode(names)
	parameters.Text = strings.TrimRight(parameters.Text, " \t\n")
	if !strings.HasPrefix(strings.TrimSpace(parameters.Text), "(") {
		parameters = inParentheses(parameters)
	}
	r.openScope(MarkEach, r.vueCode(source), parameters)
}

func (r *reader) vueAttribute(t *tag, a attribute) {
	name, argument := directiveOf(a.name)
	code := r.vueCode(a.value)
	isBlank := strings.TrimSpace(code.Text) == ""
	isDynamic := t.name == "component" || t.name == "Component"
	if strings.HasPrefix(argument, "[") {
		r.value(Part{argument, r.line(a.start)})
	}
	if camel := Camel(argument); name == "bind" && isBlank && isPath(camel) { // :id is :id="id"
		code, isBlank = Part{camel, r.line(a.start)}, false
	}
	if name != "" && !isAmong(vueDirectives, name) {
		r.markName(MarkDirective, name, a.start)
	}
	switch {
	case isBlank || isAmong(" if else-if for slot ", name):
	case a.name == "ref":
		r.markName(MarkRef, code.Text, a.start)
	case a.name == "is" && isDynamic:
		r.markName(MarkMaybe, code.Text, a.start)
	case name == "":
	case name == "bind" && (argument == "is" && isDynamic || isCallbackName(Camel(argument))):
		r.mark(MarkMaybe, code)
	case name == "on" && argument != "":
		r.vueHandler(code)
	default:
		r.value(code)
	}
}

// vueHandler reads a function, or else the statements to run.
func (r *reader) vueHandler(code Part) {
	text := strings.TrimSpace(code.Text)
	first := text[:wordLength(text)]
	switch {
	case isPath(strings.ReplaceAll(text, "?.", ".")):
		r.mark(MarkHandler, code)
	case first == "function" || first == "async" || text[0] == '{':
		code.Text = strings.TrimRight(code.Text, "; \t\n")
		r.value(code)
	default:
		r.statement("{", []Part{code}, closeBlock)
	}
}

// isCallbackName reports whether a component may call a prop of this name when something happens.
func isCallbackName(name string) bool { return len(name) > len("on") && strings.HasPrefix(name, "on") }

// Camel turns date-picker into datePicker, as Vue does.
func Camel(name string) string {
	words := strings.Split(name, "-")
	for i := 1; i < len(words); i++ {
		words[i] = Capital(words[i])
	}
	return strings.Join(words, "")
}

// Capital raises the first letter of a name.
func Capital(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' {
		return name
	}
	return strings.ToUpper(name[:1]) + name[1:]
}
