package php

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A tag is one of a doc comment's, without its "@", "phpstan-" or "psalm-".
type tag struct{ name, text string }

// maxTags bounds a comment's tags, and the parameters and bases that search them.
const maxTags = 512

// docOf returns the tags of the doc comment just before n. A type checker's come first.
func (e *extractor) docOf(n *node) []tag {
	before := strings.TrimRight(e.Tree.Source[:n.Start()], " \t\n")
	if !strings.HasSuffix(before, "*/") {
		return nil
	}
	at, found := slices.BinarySearchFunc(e.Tree.Extras, len(before), func(extra node, end int) int { return extra.End() - end })
	if !found || !strings.HasPrefix(e.Text(&e.Tree.Extras[at]), "/**") {
		return nil
	}
	var precise, plain []tag
	_, rest, more := strings.Cut(strings.TrimSuffix(e.Text(&e.Tree.Extras[at]), "*/"), "@")
	for more && len(precise)+len(plain) < maxTags {
		var text string
		text, rest, more = strings.Cut(rest, "@")
		end := strings.IndexAny(text, " \t\n")
		if end < 0 {
			continue
		}
		if name := strings.TrimPrefix(strings.TrimPrefix(text[:end], "phpstan-"), "psalm-"); name != text[:end] {
			precise = append(precise, tag{name, text[end:]})
		} else {
			plain = append(plain, tag{name, text[end:]})
		}
	}
	return append(precise, plain...)
}

// typeAndVariable reads "Type $name", where the name may be missing.
func (e *extractor) typeAndVariable(text string) (t expr, variable string) {
	r := typeReader{extractor: e, rest: text}
	if strings.HasPrefix(strings.TrimSpace(text), "$") && !strings.HasPrefix(strings.TrimSpace(text), "$this") {
		return facts.None, r.word()
	}
	t = r.union()
	r.take("&")
	r.take("...")
	if variable = r.word(); !strings.HasPrefix(variable, "$") {
		variable = ""
	}
	return t, variable
}

// taggedType returns the type in the first tag of a name, about a variable if one is given.
func (e *extractor) taggedType(doc []tag, name, variable string) expr {
	for _, tag := range doc {
		if tag.name == name && strings.Contains(tag.text, variable) {
			if t, about := e.typeAndVariable(tag.text); variable == "" || about == variable {
				return t
			}
		}
	}
	return facts.None
}

func (e *extractor) declareTemplates(owner facts.DeclID, doc []tag) {
	for _, tag := range doc {
		if tag.name != "template" && tag.name != "template-covariant" && tag.name != "template-contravariant" {
			continue
		}
		r := typeReader{extractor: e, rest: tag.text}
		name, bound := r.word(), facts.None
		if r.takeAdjacent(" of ") || r.takeAdjacent(" as ") {
			bound = r.union()
		}
		if known, ok := e.templates.Lookup(name); name == "" || ok && e.Decl(known).Parent == owner {
			continue
		}
		id := e.Declare(facts.Decl{Name: name, Kind: facts.TypeParam, Parent: owner, Type: bound})
		e.templates.Bind(name, id)
		e.Decl(owner).TypeParams = append(e.Decl(owner).TypeParams, e.Instance(e.Declared(id)))
	}
}

// baseWithArguments returns an instance of a base, with the type arguments that a tag gives it.
func (e *extractor) baseWithArguments(base expr, written string, doc []tag) expr {
	short := func(name string) string { return name[strings.LastIndexByte(name, '\\')+1:] }
	for _, tag := range doc {
		if name := strings.TrimPrefix(tag.name, "template-"); name == "extends" || name == "implements" || name == "use" {
			if r := (typeReader{extractor: e, rest: tag.text}); short(r.word()) == short(written) {
				args := r.arguments()
				if len(args) == 1 && isBuiltinIterable(short(written)) {
					args = []expr{facts.Unknown, args[0]}
				}
				return e.Instance(base, args...)
			}
		}
	}
	return e.Instance(base)
}

// magicMembers declares what a class's comment says that __call and __get supply.
func (e *extractor) magicMembers(doc []tag) {
	for _, tag := range doc {
		d, r := facts.Decl{Kind: facts.Field, Parent: e.owner}, typeReader{extractor: e, rest: tag.text}
		switch tag.name {
		case "property", "property-read":
			d.Type, d.Name = e.typeAndVariable(tag.text)
			d.Name = magicPrefix + d.Name
		case "method":
			r.take("static ")
			d.Type = r.union()
			d.Name, d.Kind, d.Flags = magicPrefix+r.word(), facts.Method, facts.NoNode|facts.Caseless
		case "mixin":
			d.Name, d.Type = mixinField, r.union()
		}
		if len(d.Name) > len(magicPrefix) {
			e.Declare(d)
		}
	}
}

// A pin is a "@var" above a statement: the type of what the statement assigns.
type pin struct {
	variable string // empty for whichever it assigns
	t        expr
}

func (e *extractor) pinVariables(statement *node) {
	e.pinned = pin{}
	for _, tag := range e.docOf(statement) {
		if tag.name != "var" {
			continue
		}
		if t, variable := e.typeAndVariable(tag.text); t > facts.Unknown {
			if e.pinned = (pin{variable, t}); variable != "" {
				e.setVariable(variable, t)
			}
		}
	}
}
