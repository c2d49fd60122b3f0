// Package markup reads Vue, Svelte and Astro components. It cuts out their scripts,
// and translates their markup to JavaScript that uses the same names in the same scopes:
//
//	<Row v-for="row in rows" @click="pick(row)" />
//
// becomes
//
//	__each(rows, (row) => { __tag("Row"); { pick(row) } });
//
// So one parser and one set of scope rules serve scripts and markup. What JavaScript
// can't say is a call of a marker, such as __tag, which package lower knows.
//
// An HTML parser would not do: it folds the case of tags, and ends a tag at the
// '>' of onclick={() => go()}.
package markup

import (
	"cmp"
	"iter"
	"strings"
)

// A Framework is a kind of component.
type Framework uint8

// The frameworks. The zero value stands for a file that is no component.
const (
	Vue Framework = iota + 1
	Svelte
	Astro
)

// The markers, with their arguments.
const (
	MarkComponent = "__component" // name: a tag that names a variable
	MarkSelf      = "__self"      // a tag that stands for the component itself
	MarkTag       = "__tag"       // string: a Vue tag
	MarkDirective = "__directive" // string: a Vue directive, without "v-"
	MarkRef       = "__ref"       // string: the variable that Vue gives an element to
	MarkHandler   = "__handler"   // value: the framework calls it
	MarkMaybe     = "__maybe"     // value: the framework calls it if it is a function or a component
	MarkSnippet   = "__snippet"   // name, signature: that function is a Svelte snippet
	// These three take a value and an arrow function, whose body is the markup in the scope.
	MarkScope = "__scope" // the first parameter is the value
	MarkEach  = "__each"  // it is an item of the value
	MarkAwait = "__await" // it is the awaited value
)

// Unknown is the name of a value that comes from outside the file.
const Unknown = "__unknown"

// A Component is the code of one file.
type Component struct {
	Scripts []Script
	// Steps are the markup. In order, they make a list of statements.
	Steps []Step
	// ErrorLine is the line of the first tag, quote or block that is left open, or 0.
	ErrorLine int
}

// A Script is a script block, or Astro's frontmatter.
type Script struct {
	Part
	// Lang is "js", "ts" or "tsx".
	Lang string
	// Src names the file that holds the script instead.
	Src string
	// IsSetup marks Vue's <script setup>.
	IsSetup bool
	// IsApart marks a script that the browser runs as a module of its own, as Astro's are.
	IsApart bool
}

// A Part is some code, with the line of the file at which it starts.
type Part struct {
	Text string
	Line int
}

// A Step is a statement, or the start or the end of one.
type Step struct {
	Parts []Part
	// Before and After complete the step, so that it can be parsed alone. Spare takes
	// its place if that fails.
	Before, After, Spare string
	// IsWritten says that the step holds code that the user wrote, which may be broken.
	IsWritten bool
}

// Lines yields each line of a step's code, with the line of the file that it comes from.
// Every part ends a line, since it may end in a // comment.
func (s *Step) Lines() iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for _, part := range s.Parts {
			line := part.Line
			for text := range strings.SplitSeq(part.Text, "\n") {
				if !yield(text, line) {
					return
				}
				line++
			}
		}
	}
}

// Read never fails: broken markup gives an ErrorLine, and whatever could be read.
func Read(text string, framework Framework) Component {
	r := newReader(text, framework)
	start := r.at
	r.section(len(text))
	if r.ErrorLine == 0 {
		return r.Component
	}
	// What is left open may have swallowed a script. So read again, and take every
	// <script> at the start of a line as the end of all that came before it.
	cuts := scriptStarts(text, start)
	if len(cuts) == 0 {
		return r.Component
	}
	again := newReader(text, framework)
	for _, end := range append(cuts, len(text)) {
		again.section(end)
	}
	if len(again.Scripts) <= len(r.Scripts) {
		return r.Component
	}
	again.ErrorLine = cmp.Or(again.ErrorLine, r.ErrorLine)
	return again.Component
}

func scriptStarts(text string, at int) (starts []int) {
	for {
		next := strings.Index(text[at:], "\n<script")
		if next < 0 {
			return starts
		}
		at += next + 1
		starts = append(starts, at)
	}
}
