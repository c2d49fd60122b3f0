package markup

// This file writes the JavaScript that markup stands for.

import (
	"slices"
	"strconv"
	"strings"
)

func (r *reader) add(s Step) {
	r.Steps = append(r.Steps, s)
	r.followsIf = false
}

// emit adds code that is known to be right, for what stands at an offset.
func (r *reader) emit(code string, at int) { r.add(Step{Parts: []Part{{code, r.line(at)}}}) }

// surround puts text around some code, which must have a part.
func surround(before string, code []Part, after string) []Part {
	parts := append(slices.Clip(code), Part{after, code[0].Line})
	parts[0].Text = before + parts[0].Text
	return parts
}

// statement adds the user's code with text around it. It adds nothing for no code.
func (r *reader) statement(before string, code []Part, after string) {
	if len(code) == 0 {
		return
	}
	end := ";"
	if r.nesting > 0 {
		end = "," // markup inside an expression is a list
	}
	r.add(Step{Parts: surround(before, code, after+end), IsWritten: true})
}

// value adds an expression that is read. The brackets also admit a spread, or a comment alone.
func (r *reader) value(code ...Part) { r.statement("[", code, "]") }

func (r *reader) mark(marker string, code ...Part) { r.statement(marker+"(", code, ")") }

func (r *reader) markName(marker, name string, at int) {
	r.mark(marker, Part{strconv.Quote(name), r.line(at)})
}

// The closers of what openIf and openScope open.
const (
	closeBlock = "}"
	closeScope = "});"
)

// openIf opens a block that runs under a condition. keyword is "if" or "else if".
func (r *reader) openIf(keyword string, condition Part) {
	r.add(Step{Parts: surround(keyword+"(", []Part{condition}, "){"), Before: "if(0){}", After: closeBlock, Spare: keyword + "(0){", IsWritten: true})
}

// openScope binds the parameters, given in their parentheses, as a marker says.
func (r *reader) openScope(marker string, value, parameters Part) {
	r.add(Step{Parts: surround(marker+"(", []Part{value}, ","), After: "0)", Spare: marker + "(0,", IsWritten: true})
	parameters.Text += "=>{"
	r.add(Step{Parts: []Part{parameters}, Before: "(", After: closeScope, Spare: "()=>{", IsWritten: true})
}

// openNames binds names whose values come from outside, as those of a slot do.
func (r *reader) openNames(names Part) {
	r.openScope(MarkScope, Part{Unknown, names.Line}, inParentheses(names))
}

func inParentheses(p Part) Part { return Part{"(" + p.Text + ")", p.Line} }

// isPath reports whether some text is a name, or names with dots between them.
func isPath(text string) bool {
	for name := range strings.SplitSeq(text, ".") {
		if name == "" || name[0] >= '0' && name[0] <= '9' || wordLength(name) < len(name) {
			return false
		}
	}
	return true
}

// namesVariable reports whether a Svelte or Astro tag is a component.
func namesVariable(tag string) bool {
	return isPath(tag) && (tag[0] < 'a' || tag[0] > 'z' || strings.Contains(tag, "."))
}
