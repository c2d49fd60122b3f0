package scip

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/scip-code/scip/bindings/go/scip"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

func (im *importer) define(s *symbol, n *graphdoc.Node) {
	if !slices.Contains(im.defined[s.id], n) {
		im.defined[s.id] = append(im.defined[s.id], n)
	}
}

// matchDefinitions pairs each with the innermost node of its name around it.
func (im *importer) matchDefinitions(d *document) {
	byName := map[string][]*graphdoc.Node{}
	for i := 1; i < len(d.nodes); i++ {
		byName[d.nodes[i].Name] = append(byName[d.nodes[i].Name], &d.nodes[i])
	}
	claimed := map[*graphdoc.Node]*symbol{}
	for _, o := range d.definitions {
		var match *graphdoc.Node
		for _, n := range byName[o.text] {
			if n.Line <= o.line && o.line <= n.EndLine && (match == nil || n.Line >= match.Line) {
				match = n
			}
		}
		// A field may have the name of the type around it, which came first.
		if first := claimed[match]; match != nil && (first == nil || first.owner == o.owner) {
			claimed[match] = o.symbol
			im.define(o.symbol, match)
		}
	}
	// As everywhere in the graph, constructing a class calls the class.
	classes := map[string]*graphdoc.Node{}
	for n, s := range claimed {
		if isType(n) && (classes[s.label] == nil || n.ID < classes[s.label].ID) {
			classes[s.label] = n
		}
	}
	for _, o := range d.definitions {
		if class := classes[o.owner]; class != nil && isConstructor(o.symbol) {
			im.defined[o.id] = []*graphdoc.Node{class}
		}
	}
}

func isConstructor(s *symbol) bool {
	return s.name == "<constructor>" || s.name == "<init>" || s.name == ".ctor"
}

func isType(n *graphdoc.Node) bool {
	return slices.Contains([]string{"class", "struct", "interface", "trait", "enum", "type"}, n.Kind)
}

func isCallable(n *graphdoc.Node) bool { return n.Kind == "function" || n.Kind == "method" }

// addDefinitions makes the nodes of a file that no language reads. As in those, a field is none.
func (im *importer) addDefinitions(d *document, indexed *scip.Document) {
	file, language := d.fragment.File, strings.ToLower(layer.Summary(indexed.Language))
	information := map[string]*scip.SymbolInformation{}
	for _, s := range indexed.Symbols {
		information[s.Symbol] = s
		for _, r := range s.Relationships {
			if r.IsImplementation {
				d.implements = append(d.implements, [2]string{s.Symbol, r.Symbol})
			}
		}
	}
	own := layer.FileNode(file, "code")
	own.Language, own.Line, own.EndLine = language, 1, d.lines
	d.nodes = append(make([]graphdoc.Node, 0, len(d.definitions)+1), own) // it never grows, so pointers into it last

	var kept []occurrence
	namesakes, seen := map[string]int{}, map[*symbol]bool{}
	for _, o := range d.definitions {
		if !seen[o.symbol] && o.name != "" && (o.suffix != scip.Descriptor_Term || o.owner == "") {
			kept, seen[o.symbol] = append(kept, o), true
			namesakes[o.label]++
		}
	}
	numbers, byLabel := map[string]int{}, map[string]*graphdoc.Node{}
	for _, o := range kept {
		n := graphdoc.Node{
			ID: graphdoc.SymbolID(file, strings.ReplaceAll(o.label, "~", "%7E")), Label: o.label, Name: o.name, Kind: kindOf(o.symbol, information[o.id]),
			FileType: "code", Language: language, SourceFile: file, Line: cmp.Or(o.first, o.line), EndLine: cmp.Or(o.last, o.line),
			Signature: layer.Summary(information[o.id].GetSignatureDocumentation().GetText()), Doc: docOf(information[o.id]),
		}
		if numbers[o.label]++; namesakes[o.label] > 1 {
			n.ID += fmt.Sprintf("~%d", numbers[o.label])
		}
		d.nodes = append(d.nodes, n)
		added := &d.nodes[len(d.nodes)-1]
		byLabel[o.label] = cmp.Or(byLabel[o.label], added)
		im.define(o.symbol, added)
	}
	for i, o := range kept {
		n, owner := &d.nodes[i+1], cmp.Or(byLabel[o.owner], &d.nodes[0])
		contains := layer.Link(owner.ID, graphdoc.Contains, n.ID, "")
		contains.Lines, contains.Rule = []int{n.Line}, Name
		if d.fragment.Links = append(d.fragment.Links, contains); isConstructor(o.symbol) && isType(owner) {
			im.defined[o.id] = []*graphdoc.Node{owner}
		}
	}
	d.fragment.Nodes = d.nodes
}

func kindOf(s *symbol, information *scip.SymbolInformation) string {
	switch kind := information.GetKind(); kind {
	case scip.SymbolInformation_Class, scip.SymbolInformation_Struct, scip.SymbolInformation_Interface, scip.SymbolInformation_Trait,
		scip.SymbolInformation_Enum, scip.SymbolInformation_Constant, scip.SymbolInformation_Function:
		return strings.ToLower(kind.String())
	case scip.SymbolInformation_Protocol:
		return "interface"
	}
	switch {
	case s.suffix == scip.Descriptor_Type:
		return "type"
	case s.suffix == scip.Descriptor_Term:
		return "variable"
	case s.owner != "":
		return "method"
	}
	return "function"
}

// docOf passes over the signature, which older indexers put first as a block of code.
func docOf(information *scip.SymbolInformation) string {
	for _, text := range information.GetDocumentation() {
		if !strings.HasPrefix(text, "```") {
			return layer.Summary(text)
		}
	}
	return ""
}
