package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// tags returns those of the doc comment before a node. Only JavaScript takes types from them.
func (l *lowerer) tags(n *node) tags {
	if !l.isJS || l.docLine > 0 {
		return nil
	}
	doc := l.file.DocBefore(n)
	if doc == nil {
		return nil
	}
	if doc != l.lastDoc {
		l.lastDoc, l.lastTags = doc, parseTags(doc)
		if l.lastTags.find("typedef") != nil || l.lastTags.find("callback") != nil {
			l.lastTags = nil // it describes a type, not the code after it
		}
	}
	return l.lastTags
}

// withDocType parses a tag's type as TypeScript, and hands it to lower.
func (l *lowerer) withDocType(t *tag, lower func(*node) exprID) exprID {
	if t == nil || t.typ == "" {
		return facts.None
	}
	// As the result of a function, a type may also be a predicate.
	parsed := js.TypeScript.ParseValid("type T=()=>" + typeScriptOf(t.typ))
	defer parsed.Close()
	if parsed.ErrorLine != 0 {
		return facts.Unknown
	}
	outerTree, outerLine := l.tree, l.docLine
	l.tree, l.docLine = parsed.Tree, t.line
	x := lower(parsed.Root().First().Child(js.FieldValue).Child(js.FieldReturnType))
	l.tree, l.docLine = outerTree, outerLine
	return x
}

// docType returns the type in a tag, or None.
func (l *lowerer) docType(t *tag) exprID {
	if t == nil || t.typ == "" {
		return facts.None
	}
	switch name := strings.Trim(t.typ, "?!="); name {
	case "string", "number", "boolean", "void", "undefined":
		return l.predefined(name)
	case "null":
		return l.nothing
	case "*", "", "any", "unknown", "Object", "object", "Function", "function":
		return facts.Unknown
	case "const":
		return facts.None
	default:
		if isIdentifier(name) && name != "this" { // most are, and need no parser
			x, isNamed := l.resolve(types, name)
			if isNamed {
				l.b.Refer(l.typeUse, l.owner, x, t.line)
			}
			return l.b.Instance(x)
		}
	}
	return l.withDocType(t, l.typ)
}

// docCast returns T where n is /** @type {T} */ (x), or None.
func (l *lowerer) docCast(n *node) exprID {
	if !l.isCast(n) {
		return facts.None
	}
	return l.docType(l.tags(n).find("type"))
}

func (l *lowerer) isCast(n *node) bool {
	return n.Kind() == js.Parenthesized && l.tags(n).find("type") != nil
}

// docParam returns the documented type of a parameter, or None. A pattern has no
// name, so it goes by its position.
func (l *lowerer) docParam(all tags, p *node, name string, position int, isRest bool) exprID {
	if inline := l.tags(p).find("type"); inline != nil && p.Field() != js.FieldParameters {
		return l.docType(inline)
	}
	index := 0
	for i := range all {
		t := &all[i]
		if t.name != "param" || strings.Contains(t.subject, ".") {
			continue
		}
		if t.subject == name || name == "" && index == position {
			x, isVariadic := l.docShape(all[i:], t.subject+".", "param")
			if isRest && isVariadic {
				return l.builtin("Array", x)
			}
			return x
		}
		index++
	}
	return facts.None
}

// docShape returns the type of the first tag. Where that is a plain object, the
// tags after it that have the given name and prefix list its members.
func (l *lowerer) docShape(all tags, prefix, name string) (x exprID, isVariadic bool) {
	first := all[0]
	first.typ, isVariadic = strings.CutPrefix(first.typ, "...")
	if bare := strings.Trim(first.typ, "?!="); bare != "Object" && bare != "object" && bare != "" {
		return l.docType(&first), isVariadic
	}
	x = facts.Unknown
	var id declID
	for i := 1; i < len(all) && all[i].name != "typedef" && all[i].name != "callback"; i++ {
		member, ok := strings.CutPrefix(all[i].subject, prefix)
		if !ok || all[i].name != name || strings.Contains(member, ".") {
			continue
		}
		if id == facts.Root {
			id = l.b.Declare(facts.Decl{Kind: facts.Interface, Parent: l.owner})
			x = l.instance(id)
		}
		declared := max(l.docType(&all[i]), facts.Unknown)
		field := l.b.Declare(facts.Decl{Name: member, Kind: facts.Field, Parent: id, Flags: facts.MayBeAbsent, Type: declared})
		l.b.ShowField(field, facts.FieldNode{Line: int32(all[i].line), Signature: member})
	}
	return x, isVariadic
}

func (l *lowerer) docTypeParameters(id declID, all tags) {
	for i := range all {
		if t := &all[i]; t.name == "template" {
			for name := range strings.SplitSeq(t.subject, ",") {
				param := l.typeParameter(id, strings.TrimSpace(name))
				bound := l.docType(t)
				l.b.Decl(param).Type = bound
			}
		}
	}
}

// docTypes declares what @typedef, @callback and @import do, anywhere in the file.
func (l *lowerer) docTypes() {
	for i := 0; l.isJS && i < len(l.file.Docs); i++ {
		doc := &l.file.Docs[i]
		if !strings.Contains(doc.Text, "@typedef") && !strings.Contains(doc.Text, "@callback") && !strings.Contains(doc.Text, "@import") {
			continue
		}
		all := parseTags(doc)
		for j := range all {
			switch t := &all[j]; {
			case t.name == "import":
				l.docImport(t)
			case (t.name == "typedef" || t.name == "callback") && t.subject != "":
				l.docAlias(doc, all, j)
			}
		}
	}
}

func (l *lowerer) docImport(t *tag) {
	parsed := js.TypeScript.ParseValid("import type " + t.subject)
	defer parsed.Close()
	if n := parsed.Root().First(); n.Kind() == js.ImportStatement {
		isModule := l.isModule
		l.tree, l.docLine = parsed.Tree, t.line
		l.importStatement(n)
		l.tree, l.docLine, l.isModule = l.file.Tree, 0, isModule
	}
}

func (l *lowerer) docAlias(doc *js.Doc, all tags, index int) {
	t := &all[index]
	d := facts.Decl{Name: t.subject, Kind: facts.Type, Flags: facts.Transparent | facts.Exported, Line: int32(t.line), EndLine: int32(t.line)}
	if strings.HasPrefix(t.typ, "import(") { // it only imports the name
		d.Flags |= facts.NoNode
	}
	id := l.b.Declare(d)
	l.b.Describe(id, "", summary(doc.Text))
	outerOwner, outerScope := l.within(id), l.open(nowhere)
	l.docTypeParameters(id, all)
	var target exprID
	if t.name == "typedef" {
		target, _ = l.docShape(all[index:], "", "property")
	} else {
		target = l.docCallback(all[index+1:])
	}
	l.b.Decl(id).Type = max(target, facts.Unknown)
	l.close(outerScope)
	l.owner = outerOwner
}

func (l *lowerer) docCallback(all tags) exprID {
	d := facts.Decl{Kind: facts.Function, Parent: l.owner, Type: max(l.docType(all.find("returns")), facts.Unknown)}
	for i := range all {
		if t := &all[i]; t.name == "param" && !strings.Contains(t.subject, ".") {
			d.Params = append(d.Params, facts.Param{Name: t.subject, Type: l.docType(t), Flags: facts.Optional})
		}
	}
	return l.b.Value(l.b.Declared(l.b.Declare(d)))
}
