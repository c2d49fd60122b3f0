package ruby

// This file declares the methods that a model's associations and scopes make.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// association declares the reader of "belongs_to" and its like.
func (e *extractor) association(verb, name string, n *node) {
	if e.writesMethod(name) { // which hides the reader, wherever it stands
		return
	}
	arguments, operator := e.Child(n, "arguments"), opAssociated
	names := []string{camelCase(name)}
	if strings.HasSuffix(verb, "_many") {
		operator, names = opAssociatedMany, singulars(names[0])
	}
	if given := e.option(arguments, "class_name"); given != nil {
		written, _ := e.literal(given)
		names = []string{written}
	} else if e.option(arguments, "polymorphic") != nil || e.option(arguments, "source") != nil {
		names = nil // the name doesn't tell the class
	}
	var classes []expr
	for _, name := range names {
		classes = append(classes, e.constantNamed(name))
	}
	e.declareMacroMethod(name, n, arguments.First(), e.Custom(operator, facts.None, classes...))
}

// writesMethod reports whether the body of the class has a "def" of a name.
func (e *extractor) writesMethod(name string) bool {
	if e.class.written == nil {
		e.class.written = map[string]bool{}
		for method := range e.All(e.class.body, "method") {
			e.class.written[e.Text(e.Child(method, "name"))] = true
		}
	}
	return e.class.written[name]
}

// scope declares a class method that gives a collection, and reports whether the call has a scope's form.
func (e *extractor) scope(name string, n *node) bool {
	arguments := e.Child(n, "arguments")
	body := arguments.First().Next()
	if e.Kind(body) != "lambda" {
		return false
	}
	e.sendToSelf("scope", n)
	defer func(outer context) { e.context = outer }(e.context)
	inHook := e.self == selfEither && e.Decl(e.class.id).Is(concern)
	if inHook { // where it is the includer that gets the method
		holder := e.Declare(facts.Decl{Kind: facts.Trait, Parent: e.class.id})
		e.hide(classMethodsField, e.Declared(holder), byHook)
		e.enterClass(holder)
	}
	e.static = !inHook
	e.methodBody(e.declareMacroMethod(name, n, arguments.First(), facts.Unknown), func() expr {
		if e.value(body); inHook {
			return e.selfValue() // the class, which has its collections' methods
		}
		e.method.returned = nil
		return e.Call(e.ownMethod("all"), 0)
	})
	return true
}

// option returns the value of a keyword argument, or nil.
func (e *extractor) option(arguments *node, key string) *node {
	for pair := range e.All(arguments, "pair") {
		if strings.Trim(e.Text(e.Child(pair, "key")), ":") == key {
			return e.Child(pair, "value")
		}
	}
	return nil
}

// constantNamed looks up a constant that a string spells.
func (e *extractor) constantNamed(path string) expr {
	path, isRooted := strings.CutPrefix(path, "::")
	names := strings.Split(path, "::")
	found := e.constantIn(e.lexical, names[0], 0)
	if isRooted {
		found = e.Name(names[0], facts.AsType)
	}
	for _, name := range names[1:] {
		found = e.Member(found, name, facts.AsType)
	}
	return found
}

func camelCase(name string) string {
	var camel strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		if first := word[0]; 'a' <= first && first <= 'z' {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		camel.WriteString(word)
	}
	return camel.String()
}

// singulars lists what an English plural may come from. The rules take the one that names a model.
func singulars(plural string) (names []string) {
	for _, ending := range [...][2]string{{"s", ""}, {"ies", "y"}, {"es", ""}, {"People", "Person"}, {"ren", ""}, {"", ""}} {
		if stem, ok := strings.CutSuffix(plural, ending[0]); ok {
			names = append(names, stem+ending[1])
		}
	}
	return names
}
