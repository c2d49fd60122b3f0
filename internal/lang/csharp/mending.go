package csharp

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment, mend.HashComment, mend.Character,
		{Open: `"""`, Is: mend.Multiline, Closer: rawString},
		{Open: `@"`, Close: `"`, Is: mend.Multiline | mend.Doubled},
		{Open: `@$"`, Close: `"`, Is: mend.Multiline | mend.Doubled},
		{Open: `$"`, Close: `"`, Code: "{", Is: mend.Escaped, Closer: interpolatedString},
		mend.String,
	},
	Decorator: "[",
	// A block of extension methods reads as a constructor, and a union as a method.
	Misread: []string{" extension(", "\textension(", " extension (", " union "},
	Rewrites: []mend.Rewrite{
		{Pattern: `\A`, Edit: directives},
		{Pattern: `extension\s*(?:<[^()]*>\s*)?\(`, Edit: extensionBlock},
		{Pattern: `(union)\s+[A-Z]\w*\s*(?:<[^()]*>\s*)?(\([^()]*\))\s*[;{:]`, Edit: union},
		{Pattern: `(closed)\s+(?:\w+\s+)?(?:class|record)\s`},
		{Pattern: `(ref)\s+partial\s+struct|(scoped)\s+params\s`},
		{Pattern: `operator\s*(?:checked\s*)?(?:[-+*/%&|^]|<<|>>>?)(=)\s*\(`},
		{Pattern: `(,\s*allows\s+ref\s+struct)`},
		{Pattern: `:\s*(allows\s+ref\s+struct)`, With: "notnull"},
		{Pattern: `\(([\w\s,]*)\)\s*=>`, Edit: untypedModifiers},
		{Pattern: `\?[.\[]`, Edit: conditionalAssignment},
		{Pattern: `\)\s*(?:[-+*/%&|^]|\?\?|<<|>>)?=[^=>]`, Edit: assignedCall},
		// The grammar can follow a pointer only where a variable holds it.
		{Pattern: `(?:[-=(,;{}?:\[+/&|<!]|=>|return)\s*(\*+)[-(&+]`, With: "_="},
		{Pattern: `(\*+)\(\w[\w.<>]*\s*\*+\)`, With: "_="},
		{Pattern: `[\[,]\s*(\.\.)\s*(?:var\s|[{\[]|[\w.<>\[\]]+\s+\w+\s*[,\]])`}, // a slice in a list pattern
		{Pattern: `\[(\.\.)\]\s*(?:or|and|when|=>)`, With: "_"},
		{Pattern: `"+`, Edit: interpolatedEscapes},
		// Names that the grammar takes for keywords.
		{Pattern: `\[\s*(type|field|method|param|property|typevar|module|assembly)\s*[^:\w\s]`, Edit: mend.AsName},
		{Pattern: `(or|and|async)\s*(?:[,):;.?&|\]]|=[^>])|(async)\s*=>`, Edit: mend.AsName},
		{Pattern: `(?:from|join|let|into)\s+(_)\s`, With: "x"},
		{Pattern: `\]()\s+when\b`, With: " _"}, // or it would name the list that a pattern matches
	},
	Guesses: []mend.Rewrite{
		{Pattern: `(;)\s*\z`}, // one that follows a declaration
		{Pattern: `(async)\s*[?}),]`, InStrings: true, Edit: mend.AsName},
	},
}

// rawString closes with as many quotes as it opens with.
func rawString(_, rest string) (int, string) {
	length := len(rest) - len(strings.TrimLeft(rest, `"`))
	return length, rest[:length]
}

func interpolatedString(_, rest string) (int, string) {
	if strings.HasPrefix(rest, `$"""`) {
		return 0, ""
	}
	return len(`$"`), `"`
}

// extensionBlock turns "extension(T t) {" into a class with a primary constructor.
func extensionBlock(e *mend.Editor, match []int) {
	end := e.Partner(match[1] - 1)
	before, after := e.Before(match[0]), e.After(end+1)
	if end < 0 || before == "" || !strings.ContainsAny(before[len(before)-1:], "{};]") || !strings.HasPrefix(after, "{") && !strings.HasPrefix(after, "where") {
		return
	}
	e.Replace(match[0], match[0]+len("extension"), "class _")
	if !endsInName().MatchString(e.Code[match[1]:end]) {
		e.Replace(end, end, " _")
	}
}

var endsInName = lazy.Regexp(`[\w>\]?)]\s+@?\w+\s*$`)

func union(e *mend.Editor, match []int) {
	e.Replace(match[2], match[3], "struct")
	e.Replace(match[4], match[5], "")
}

var untypedModifier = lazy.Regexp(`^\s*((?:(?:ref|out|in|scoped|readonly)\s+)+)\w+\s*$`)

// untypedModifiers blanks the "out" in "(a, out b) =>".
func untypedModifiers(e *mend.Editor, match []int) {
	for start, end := range e.Pieces(match[0]) {
		if found := untypedModifier().FindStringSubmatchIndex(e.Code[start:end]); found != nil {
			e.Replace(start+found[2], start+found[3], "")
		}
	}
}

var assigns = lazy.Regexp(`^\s*(?:[-+*/%&|^]|\?\?|<<|>>>?)?=[^=>]`)

// conditionalAssignment blanks the question mark in "a?.B = c".
func conditionalAssignment(e *mend.Editor, match []int) {
	for at := range e.Outside(match[0]+1, len(e.Code)) {
		switch c := e.Code[at]; {
		case assigns().MatchString(e.Code[at:min(at+len(" >>>= "), len(e.Code))]):
			e.Replace(match[0], match[0]+1, "")
			return
		case !mend.IsWordByte(c) && strings.IndexByte(".?![(", c) < 0:
			return
		}
	}
}

// assignedCall gives "f() = a", whose callee returns a reference, a member to assign.
func assignedCall(e *mend.Editor, match []int) {
	if open := e.Partner(match[0]); open > 0 && !strings.HasSuffix(e.Code[:open], "var") && (mend.IsWordByte(e.Code[open-1]) || strings.IndexByte(">*)", e.Code[open-1]) >= 0) {
		e.Replace(match[0]+1, match[0]+1, "._")
	}
}

// interpolatedEscapes blanks the doubled braces in $"{{{a}}}", and the doubled quotes in $@"""{a}""".
func interpolatedEscapes(e *mend.Editor, match []int) {
	literal := e.Source[match[0]:match[1]]
	prefix, _, _ := strings.Cut(literal, `"`)
	if !strings.Contains(prefix, "$") && (prefix != "@" || !strings.HasSuffix(e.Source[:match[0]], "$")) {
		return
	}
	for i := len(prefix) + 1; i < len(literal); i++ {
		rest := literal[i : len(literal)-1]
		if strings.HasPrefix(rest, "}}}") {
			i++
		} else if !strings.HasPrefix(rest, "{{{") && (prefix == "$" || !strings.HasPrefix(rest, `""`)) {
			continue
		}
		e.Replace(match[0]+i, match[0]+i+2, "")
		i++
	}
}
