package cfamily

import (
	"sort"
	"strconv"
	"strings"

	cgrammar "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cppgrammar "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var (
	grammarOfC   = lowering.Grammar{Language: cgrammar.Language, Leaves: "string_literal char_literal sized_type_specifier"}
	grammarOfCPP = lowering.Grammar{
		Language: cppgrammar.Language, Tokens: "virtual namespace inline",
		Leaves: "string_literal char_literal raw_string_literal sized_type_specifier",
	}
)

type node = lowering.Node

type extractor struct {
	lowering.File
	source   *preproc.Source
	original string
	isHeader bool
	typed    bool // C++ may read the file, and only there does a call depend on types

	at     place
	locals lowering.Scopes[local]
	code   code
	// callables lists the locals of the current function that could be called.
	callables []string
	refs      []facts.Ref // held back, since a prototype may turn out to have its definition here

	namespaces     map[memberKey]facts.DeclID
	namespaceNames map[string]bool
	entities       map[string]facts.DeclID // by identity
	merged         map[facts.DeclID]facts.DeclID
	mayBePrototype map[facts.DeclID]bool // "handler f;", if handler is the type of a function
}

// A place is where declarations go.
type place struct {
	parent     facts.DeclID
	path       string       // of the namespaces and classes around it
	scope      facts.ExprID // None for the file's
	visibility facts.Visibility
	unnamed    bool // inside an unnamed namespace
	inBody     bool
	template   *template      // that of the next declaration
	directives []facts.ExprID // the namespaces that the blocks around use
}

type memberKey struct {
	parent facts.DeclID
	name   string
}

// A local is a variable, or a name for a type, a function or a namespace.
type local struct {
	value      facts.ExprID
	isVariable bool
}

func extract(text []byte, dialect preproc.Dialect, isHeader bool) *facts.File {
	original := string(text)
	source, grammar := preproc.Prepare(original, dialect), &grammarOfC
	dialect = preproc.C // a piece of the file must not decide anew
	if source.IsCPP {
		dialect, grammar = preproc.CPP, &grammarOfCPP
	}
	prepared := original
	prepare := func(text string) string {
		if text != prepared {
			source, prepared = preproc.Prepare(text, dialect), text
		}
		return string(source.Text)
	}
	var unguessed string
	read := func(text string, parser mend.Parser) mend.Result {
		result := mending.Parse(text, parser)
		unguessed, result.Written = result.Written, result.Text // the tree fits only the text that was masked for it
		return result
	}
	return grammar.ExtractWith(original, read, prepare, func(f lowering.File, root *node) {
		if unguessed != prepared { // a macro that a guess hid from the grammar may still call something
			source.Tokens = preproc.Prepare(unguessed, dialect).Tokens
		}
		x := extractor{
			File: f, source: source, original: original, isHeader: isHeader, typed: isHeader || source.IsCPP,
			namespaces: map[memberKey]facts.DeclID{}, namespaceNames: map[string]bool{"std": true},
			entities: map[string]facts.DeclID{}, merged: map[facts.DeclID]facts.DeclID{}, mayBePrototype: map[facts.DeclID]bool{},
		}
		f.Quoting = facts.Quoting{Mask: mending.Mask}
		f.File.Generated = lowering.IsGenerated(original)
		if isHeader {
			f.File.Traits += headerTrait
		}
		if source.IsCPP {
			f.File.Traits += cppTrait
		}
		if f.File.Package = source.Module.Name; source.Module.IsImportable {
			f.File.Traits += importableTrait
		}
		x.directives()
		x.declarations(root)
		x.generated()
		for _, ref := range x.refs {
			if definition, ok := x.merged[ref.From]; ok {
				if ref.Kind != facts.Calls && ref.Kind != facts.UsesValue {
					continue // the definition repeats the types
				}
				ref.From = definition
			}
			mark := x.NextRef()
			x.Refer(ref.Kind, ref.From, ref.Target, int(ref.Line))
			x.Stores(mark, ref.Access)
		}
	})
}

func (x *extractor) directives() {
	outline, lines := make([]facts.Param, len(x.source.Outline)), make([]string, len(x.source.Outline))
	for i, d := range x.source.Outline {
		outline[i].Name, lines[i] = d.Text, strconv.Itoa(d.Line)
		if isInclude(d.Text) || isImport(d.Text) {
			x.Refer(facts.Imports, facts.Root, x.Module(d.Text, 0), d.Line)
		}
	}
	value := x.text(strings.Join(lines, " "))
	x.Decl(facts.Root).Params, x.Decl(facts.Root).Value = outline, value
	for _, m := range x.source.Macros {
		d := facts.Decl{Name: m.Name, Kind: facts.Field, Flags: isMacro, Line: int32(m.Line), Type: x.text(m.Body), Context: x.context("", m.Line)}
		if m.TakesArguments {
			d.Flags |= takesArguments
		} else if m.Undefines {
			d.Flags |= undefines
		}
		for _, name := range m.Params {
			d.Params = append(d.Params, facts.Param{Name: name})
		}
		x.Declare(d)
	}
}

func isInclude(directive string) bool {
	return directive[0] == preproc.IncludeQuoted || directive[0] == preproc.IncludeAngled || directive[0] == preproc.IncludeMacro
}

func (x *extractor) text(text string) facts.ExprID { return x.Literal(facts.None, text) }

func (x *extractor) context(qualifier string, line int) facts.ExprID {
	return x.Pick(x.text(qualifier), x.sectionAt(line), facts.None)
}

func (x *extractor) sectionAt(line int) int {
	return sort.Search(len(x.source.Outline), func(i int) bool { return x.source.Outline[i].Line > line })
}

func (x *extractor) refer(kind facts.RefKind, target facts.ExprID, line int) {
	x.refs = append(x.refs, facts.Ref{Kind: kind, From: x.at.parent, Target: target, Line: int32(line)})
}

// enter makes a declaration the place of what follows, until the returned function is called.
func (x *extractor) enter(id facts.DeclID) (leave func()) {
	outer, mark := x.at, x.locals.Open()
	x.at.parent, x.at.template, x.at.directives = id, nil, nil
	if x.source.IsCPP {
		x.at.scope = x.Custom(opScope, x.Declared(id))
	}
	return func() {
		x.at = outer
		x.locals.Close(mark)
	}
}

// define adds a declaration that spans n, and whose signature ends at an offset.
func (x *extractor) define(d facts.Decl, n *node, end int, qualifier string) facts.DeclID {
	if x.at.template != nil {
		n, d.TypeParams = x.at.template.whole, x.at.template.params
	}
	d.Parent, d.Line, d.EndLine, d.Context = x.at.parent, int32(n.Line()), int32(n.EndLine()), x.context(qualifier, n.Line())
	if d.Visibility = x.at.visibility; x.at.unnamed {
		d.Flags |= fileLocal
	}
	d.Flags |= x.exportedAt(n)
	if d.Is(fileLocal) && !x.isHeader && !x.inClass() {
		d.Visibility = facts.Private
	}
	id := x.Declare(d)
	if d.Kind > facts.Field {
		return id
	}
	start := x.startOfLine(n.Start())
	x.decorate(id, start, end)
	signature := strings.TrimRight(strings.ToValidUTF8(x.original[start:min(max(start, end), start+maxDescribed)], ""), " \t\n;=:{")
	if d.Kind != facts.Field {
		x.Describe(id, signature, x.docAbove(start))
		return id
	}
	signature, _, _ = strings.Cut(signature, "=") // the initialiser of an earlier field in the same declaration
	x.ShowField(id, facts.FieldNode{Visibility: d.Visibility, Line: d.Line, EndLine: d.EndLine, Signature: signature, Doc: x.docAbove(start)})
	return id
}

func (x *extractor) exportedAt(n *node) facts.Flags {
	if x.source.Module.Exports(n.Start()) {
		return facts.Exported
	}
	return 0
}

// Bounds on what is read to describe a declaration, since many can share one text.
const maxIndent, maxDescribed = 200, 4000

// startOfLine takes in the macros that were blanked before a declaration.
func (x *extractor) startOfLine(offset int) int {
	from := max(offset-maxIndent, 0)
	start := from + strings.LastIndexByte(x.original[from:offset], '\n') + 1
	if strings.TrimSpace(x.Tree.Source[start:offset]) != "" || strings.Contains(x.original[start:offset], "*/") || start == from && from > 0 {
		return offset
	}
	return offset - len(strings.TrimLeft(x.original[start:offset], " \t"))
}

// docAbove returns the comments on the lines just above an offset.
func (x *extractor) docAbove(offset int) string {
	comments := x.source.Comments
	last := sort.Search(len(comments), func(i int) bool { return int(comments[i].Start) >= offset })
	first, limit := last, offset-maxDescribed
	for ; first > 0 && int(comments[first-1].Start) > limit; first-- {
		c := &comments[first-1]
		if c.End() > offset || offset-c.End() > maxIndent {
			break
		}
		gap, before := x.original[c.End():offset], strings.TrimRight(x.original[max(int(c.Start)-maxIndent, 0):c.Start], " \t")
		if strings.TrimSpace(gap) != "" || strings.Count(gap, "\n") > 1 || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		offset = int(c.Start)
	}
	var doc strings.Builder
	for _, c := range comments[first:last] {
		for line := range strings.Lines(strings.TrimSuffix(c.Text, "*/")) {
			line = strings.TrimSpace(strings.Trim(strings.TrimSpace(line), "/*!=-"))
			line = strings.TrimPrefix(strings.TrimPrefix(line, "@brief "), `\brief `)
			if strings.HasPrefix(line, "@") || strings.HasPrefix(line, `\`) || line == "" && doc.Len() > 0 {
				return doc.String()
			} else if line != "" {
				doc.WriteString(line + "\n")
			}
		}
	}
	return doc.String()
}

// identify gives one node to the declarations of one thing in a file: that of the
// first definition, or failing that of the first prototype.
func (x *extractor) identify(id facts.DeclID, identity string) {
	first, ok := x.entities[identity]
	switch d := x.Decl(id); {
	case !ok:
		x.entities[identity] = id
	case d.Is(declaresOnly):
		d.Flags |= facts.NoNode
		x.merged[id] = first
	case x.Decl(first).Is(declaresOnly):
		prototype := x.Decl(first)
		prototype.Flags |= facts.NoNode
		d.Flags |= prototype.Flags & (fileLocal | facts.Exported)
		if d.Visibility = max(d.Visibility, prototype.Visibility); d.Doc == "" {
			d.Doc = prototype.Doc
		}
		x.entities[identity], x.merged[first] = id, id
	default:
		d.Flags |= facts.Continued
	}
}
