package java

// This file declares what Lombok's annotations add to a class. Accessors need no
// declaration: the rules find them by their field, in any class that is nominal.Open.

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// loggerType returns the type of the field `log` that an annotation adds, or "".
func loggerType(annotation string) string {
	switch annotation {
	case "Slf4j":
		return "org.slf4j.Logger"
	case "XSlf4j":
		return "org.slf4j.ext.XLogger"
	case "Log4j":
		return "org.apache.log4j.Logger"
	case "Log4j2":
		return "org.apache.logging.log4j.Logger"
	case "CommonsLog":
		return "org.apache.commons.logging.Log"
	case "JBossLog":
		return "org.jboss.logging.Logger"
	case "Flogger":
		return "com.google.common.flogger.FluentLogger"
	}
	return ""
}

// A builder is a @Builder that waits for the end of its class, which may declare a part of it.
type builder struct {
	annotation, declaration *node
	// on is the class, or else the constructor or method, that has the annotation.
	on facts.DeclID
}

// lombokName returns an annotation's simple name, or "" if it can't be Lombok's.
func (x *extractor) lombokName(n *node) string {
	if kind := x.Kind(n); x.open == 0 || kind != "annotation" && kind != "marker_annotation" {
		return ""
	}
	name := x.Text(x.Child(n, "name"))
	dot := strings.LastIndexByte(name, '.')
	if dot >= 0 && !strings.HasPrefix(name, "lombok.") {
		return ""
	}
	return name[dot+1:]
}

// option returns the value of an annotation's element, without any quotes.
func (x *extractor) option(annotation *node, key string) string {
	for pair := range x.All(x.Child(annotation, "arguments"), "element_value_pair") {
		if x.Text(x.Child(pair, "key")) == key {
			return strings.Trim(x.Text(x.Child(pair, "value")), `"`)
		}
	}
	return ""
}

func (x *extractor) noteBuilder(on facts.DeclID, n *node) {
	for m := range x.Find(n, "modifiers").Children() {
		if name := x.lombokName(m); name == "Builder" || name == "SuperBuilder" {
			x.builders = append(x.builders, builder{m, n, on})
		}
	}
}

// generateMembers follows the body of a class. The builders from firstBuilder on are its own.
func (x *extractor) generateMembers(class facts.DeclID, n *node, firstBuilder int) {
	if x.open == 0 {
		return
	}
	x.noteBuilder(class, n)
	for _, b := range x.builders[firstBuilder:] {
		x.generateBuilder(class, b)
	}
	x.builders = x.builders[:firstBuilder]
	for m := range x.Find(n, "modifiers").Children() {
		name := x.lombokName(m)
		factory := cmp.Or(x.option(m, "staticName"), x.option(m, "staticConstructor"))
		switch logger := loggerType(name); {
		case logger != "" && x.memberNamed(class, "log") == facts.Root:
			dot := strings.LastIndexByte(logger, '.')
			t := x.Instance(x.Member(x.Package(logger[:dot]), logger[dot+1:], facts.AsType))
			x.Declare(facts.Decl{Name: "log", Kind: facts.Variable, Visibility: facts.Private, Flags: facts.Static | facts.NoNode, Parent: class, Type: t})
		case name != "" && factory != "":
			x.generateMethod(class, factory, facts.Static, x.Instance(x.Declared(class)), facts.Param{Type: facts.Unknown, Flags: facts.Variadic})
		case name == "UtilityClass":
			for id := class + 1; id < x.NextDecl(); id++ {
				if d := x.Decl(id); d.Parent == class && d.Kind == facts.Method {
					d.Flags |= facts.Static
				}
			}
		}
	}
}

func (x *extractor) generateBuilder(class facts.DeclID, b builder) {
	built, builtName, static := x.Instance(x.Declared(class)), x.Decl(class).Name, facts.Static
	if on := x.Decl(b.on); on.Kind == facts.Method && on.Type != facts.None {
		built, static = on.Type, on.Flags&facts.Static
		builtName, _, _ = strings.Cut(x.Text(x.Child(b.declaration, "type")), "<")
	}
	name := cmp.Or(x.option(b.annotation, "builderClassName"), builtName+"Builder")
	id := x.memberNamed(class, name)
	if id == facts.Root {
		id = x.Declare(facts.Decl{Name: name, Kind: facts.Class, Flags: nominal.Open | facts.Static | facts.NoNode, Parent: class})
	}
	sets := facts.Unknown // a function's parameters need not be the fields of their names
	if b.on == class {
		sets = built
	}
	x.Declare(facts.Decl{Name: nominal.Builds, Kind: facts.Field, Parent: id, Type: sets})
	x.generateMethod(id, cmp.Or(x.option(b.annotation, "buildMethodName"), "build"), 0, built)
	x.generateMethod(class, cmp.Or(x.option(b.annotation, "builderMethodName"), "builder"), static, x.Instance(x.Declared(id)))
	if x.option(b.annotation, "toBuilder") == "true" {
		x.generateMethod(class, "toBuilder", 0, x.Instance(x.Declared(id)))
	}
}

// generateMethod adds one unless the source has it.
func (x *extractor) generateMethod(owner facts.DeclID, name string, flags facts.Flags, result facts.ExprID, params ...facts.Param) {
	for id := owner + 1; id < x.NextDecl(); id++ {
		if d := x.Decl(id); d.Parent == owner && d.Name == name && d.Kind == facts.Method && (len(params) > 0 || len(d.Params) == 0) {
			return
		}
	}
	x.Declare(facts.Decl{Name: name, Kind: facts.Method, Flags: flags | facts.Overload | facts.NoNode, Parent: owner, Params: params, Type: result})
}

// memberNamed returns the first member of a name in a type that has just been lowered, or Root.
func (x *extractor) memberNamed(owner facts.DeclID, name string) facts.DeclID {
	for id := owner + 1; id < x.NextDecl(); id++ {
		if d := x.Decl(id); d.Parent == owner && d.Name == name {
			return id
		}
	}
	return facts.Root
}

// isInferred reports whether a local's declared type leaves it to the initialiser.
func (x *extractor) isInferred(declared *node) bool {
	name := x.Text(declared)
	return name == "var" || name == "val" && x.open != 0
}
