package accuracy

import (
	"slices"
	"strings"

	"github.com/scip-code/scip/bindings/go/scip"

	"github.com/compass-graph/compass/graphdoc"
)

// A rustFile finds the sites among a file's tokens, and looks them up in the index.
type rustFile struct {
	path        string
	tokens      []rustToken
	symbols     map[[2]int][]string // by line and column
	definitions map[string][]rustDefinition
	// functions are those around the current token, outermost first.
	functions []rustFunction
	// macroEnd is the index at which the arguments of the outermost macro around end.
	macroEnd int
	records  []record
}

type rustFunction struct {
	place
	end, endLine int
	compiled     bool
}

func rustRecords(path, source string, document *scip.Document, definitions map[string][]rustDefinition) []record {
	f := rustFile{path: path, tokens: rustTokens(source), symbols: map[[2]int][]string{}, definitions: definitions}
	for _, o := range document.Occurrences {
		if span, ok := o.SourceRange(); ok && span.Start.Line == span.End.Line {
			at := [2]int{int(span.Start.Line) + 1, int(span.Start.Character)}
			f.symbols[at] = append(f.symbols[at], o.Symbol)
		}
	}
	f.records = []record{{Kind: compiled, File: path}}
	for i := 0; i < len(f.tokens); i++ {
		for len(f.functions) > 0 && f.functions[len(f.functions)-1].end < i {
			f.functions = f.functions[:len(f.functions)-1]
		}
		i = f.visit(i)
	}
	return f.records
}

func (f *rustFile) token(i int) rustToken {
	if i < 0 || i >= len(f.tokens) {
		return rustToken{partner: i}
	}
	return f.tokens[i]
}

func (f *rustFile) text(i int) string { return f.token(i).text }

// visit returns the index of the last token that it has dealt with.
func (f *rustFile) visit(i int) int {
	next := f.token(i + 1)
	switch text := f.text(i); {
	case text == "#" && next.text == "[":
		return next.partner
	case text == "#" && next.text == "!":
		return f.token(i + 2).partner
	case text == "macro_rules" && next.text == "!": // its calls are made where it is used
		return f.token(i + 3).partner
	case text == "fn" && next.isWord:
		end := f.token(f.until(i, "{", ";")).partner
		name := place{File: f.path, Line: next.line, Name: next.text}
		f.functions = append(f.functions, rustFunction{name, end, f.token(end).line, len(f.symbolsAt(i+1)) > 0})
		if len(f.symbolsAt(i+1)) == 0 {
			f.records = append(f.records, record{Kind: leftOut, File: f.path, From: name})
		}
		return i + 1
	case text == "use" && next.text != "<":
		f.useTree(i+1, f.until(i, ";"), record{})
		return f.until(i, ";")
	case text == "mod" && f.text(i+2) == ";":
		f.useTree(i+1, i+2, record{})
	case text == "crate" && f.text(i-1) == "extern": // the index takes it for the definition of a module
		f.records = append(f.records, record{Kind: graphdoc.Imports, File: f.path, Line: next.line, Undecided: true})
	case text == "impl" && slices.Contains([]string{"", "{", "}", ";", "]", "unsafe"}, f.text(i-1)):
		f.impl(i)
	case text == "trait":
		f.trait(i)
	case text == "struct":
		return i + 1
	case f.token(i).isWord && next.text == "!" && f.token(i+2).partner > i+2:
		f.macroEnd = max(f.macroEnd, f.token(i+2).partner)
	case f.token(i).isWord && f.isCalled(i):
		f.call(i)
	}
	return i
}

// until returns the index of the first of some tokens that is not within further delimiters.
func (f *rustFile) until(i int, ends ...string) int {
	for i < len(f.tokens) && !slices.Contains(ends, f.text(i)) && !strings.Contains(")]}", f.text(i)) {
		i = f.token(i).partner + 1
	}
	return i
}

// pastGenerics returns the index after the angle brackets that open at i.
func (f *rustFile) pastGenerics(i int) int {
	for depth := 0; i < len(f.tokens); i = f.token(i).partner + 1 {
		if f.text(i) == "<" {
			depth++
		} else if f.text(i) == ">" {
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return i
}

var rustKeywords = strings.Fields("as async await break const dyn else fn for if impl in let loop match move mut pub ref return unsafe where while Fn FnMut FnOnce")

func (f *rustFile) isCalled(i int) bool {
	after := i + 1
	if f.text(after) == "::" && f.text(after+1) == "<" {
		after = f.pastGenerics(after + 1)
	}
	return f.text(after) == "(" && !slices.Contains(rustKeywords, f.text(i))
}

func (f *rustFile) symbolsAt(i int) []string {
	return f.symbols[[2]int{f.token(i).line, f.token(i).column}]
}

// definitionsOf returns one definition, or none for what lies outside the tree. It is
// undecided where the symbol stands for several, and neither file nor function tells which.
func (f *rustFile) definitionsOf(symbol string) (found []rustDefinition, undecided bool) {
	found = f.definitions[symbol]
	narrow := func(keep func(rustDefinition) bool) {
		if kept := slices.DeleteFunc(slices.Clone(found), func(d rustDefinition) bool { return !keep(d) }); len(found) > 1 && len(kept) > 0 {
			found = kept
		}
	}
	if !strings.HasSuffix(symbol, "/") {
		narrow(func(d rustDefinition) bool { return d.File == f.path })
	}
	for _, function := range f.functions {
		narrow(func(d rustDefinition) bool {
			return d.File == f.path && function.Line < d.Line && d.Line <= function.endLine
		})
	}
	if len(found) > 1 {
		return nil, true
	}
	return found, false
}

func (f *rustFile) call(i int) {
	r := record{Kind: graphdoc.Calls, File: f.path, Line: f.token(i).line, Name: f.text(i), Cause: "function"}
	if f.text(i-1) == "." {
		r.Cause = "method"
	} else if f.text(i-1) == "::" {
		r.Cause = "path"
	}
	if i < f.macroEnd {
		r.Cause += " in a macro"
	}
	symbols := f.symbolsAt(i)
	if len(f.functions) > 0 {
		caller := f.functions[len(f.functions)-1]
		if r.From = caller.place; !caller.compiled { // a cfg leaves it out
			symbols = nil
		}
	}
	if len(symbols) == 0 || r.Name == "Self" { // Self is indexed as its impl
		if r.Undecided = true; r.Name == "Self" {
			r.Name = ""
		}
		f.records = append(f.records, r)
		return
	}
	for _, symbol := range symbols {
		found, undecided := f.definitionsOf(symbol)
		r.Undecided = r.Undecided || undecided
		r.Outside = r.Outside || len(found) == 0 && !undecided && !scip.IsLocalSymbol(symbol)
		for _, d := range found {
			switch {
			case strings.HasSuffix(symbol, ")."):
				r.To = append(r.To, d.place)
			case d.kind == scip.SymbolInformation_Struct, d.kind == scip.SymbolInformation_Constant, d.kind == scip.SymbolInformation_StaticVariable:
				// Tokens can't tell a tuple struct's constructor from its pattern.
				r.To, r.Optional = append(r.To, d.place), true
			}
		}
	}
	f.records = append(f.records, r)
}

// useTree adds an import for each leaf between two tokens: of the outside crate that
// its path starts in, or else of the file of the last module on it.
func (f *rustFile) useTree(from, to int, prefix record) {
	leaf, isLeaf := prefix, false
	for i := from; i <= to; i++ {
		switch text := f.text(i); {
		case text == "," || i == to:
			if isLeaf && (len(leaf.To) == 0 || leaf.To[0].File != f.path) {
				leaf.Kind, leaf.File, leaf.Cause = graphdoc.Imports, f.path, "use"
				f.records = append(f.records, leaf)
			}
			leaf, isLeaf = prefix, false
		case text == "{":
			f.useTree(i+1, f.token(i).partner, leaf)
			i, isLeaf = f.token(i).partner, false
		case text == "as":
			i++
		case text != "::":
			isFirst := leaf.Line == 0
			if !isLeaf {
				leaf.Line = f.token(i).line
			}
			leaf.EndLine, isLeaf = f.token(i).line, true
			f.useSegment(&leaf, i, isFirst)
		}
	}
}

func (f *rustFile) useSegment(leaf *record, i int, isFirst bool) {
	symbols := f.symbolsAt(i)
	if len(symbols) == 0 && f.token(i).isWord && !leaf.Outside {
		leaf.To, leaf.Undecided = nil, true
	}
	for _, symbol := range symbols {
		if !strings.HasSuffix(symbol, "/") || leaf.Outside {
			continue
		}
		switch found, undecided := f.definitionsOf(symbol); {
		case undecided:
			leaf.To, leaf.Undecided = nil, true
		case len(found) > 0:
			leaf.To, leaf.Undecided = []place{{File: found[0].File}}, false
		case isFirst:
			leaf.Outside = true
		}
	}
}

// heads returns the names from i on that are outside angle brackets and end their paths, and where it stopped.
func (f *rustFile) heads(i int, ends ...string) (names []int, end int) {
	for i < len(f.tokens) && !slices.Contains(ends, f.text(i)) && !strings.Contains(")]};", f.text(i)) {
		if f.text(i) == "<" {
			i = f.pastGenerics(i)
			continue
		}
		if f.token(i).isWord && f.text(i+1) != "::" && !slices.Contains([]string{"mut", "dyn", "const", "for"}, f.text(i)) {
			names = append(names, i)
		}
		i = f.token(i).partner + 1
	}
	return names, i
}

func (f *rustFile) impl(i int) {
	traits, end := f.heads(i+1, "for", "{")
	if types, _ := f.heads(end+1, "where", "{"); f.text(end) == "for" && len(traits) > 0 && len(types) > 0 {
		f.supertype(graphdoc.Implements, f.token(i).line, types[0], traits[0])
	}
}

func (f *rustFile) trait(i int) {
	supertraits, _ := f.heads(i+2, "where", "{")
	for _, supertrait := range supertraits {
		f.supertype(graphdoc.Extends, f.token(supertrait).line, i+1, supertrait)
	}
}

func (f *rustFile) supertype(relation string, line, subtype, supertype int) {
	r := record{Kind: relation, File: f.path, Line: line, Cause: relation}
	var ends []place
	for _, i := range [...]int{subtype, supertype} {
		symbols := f.symbolsAt(i)
		if len(symbols) == 0 {
			r.Undecided = true
			continue
		}
		found, undecided := f.definitionsOf(symbols[0])
		if undecided || len(found) > 0 && found[0].kind == scip.SymbolInformation_TypeAlias {
			r.Undecided = true
		} else if len(found) > 0 {
			ends = append(ends, found[0].place)
		}
	}
	if len(ends) == 2 {
		r.From, r.To = ends[0], ends[1:]
	}
	f.records = append(f.records, r)
}
