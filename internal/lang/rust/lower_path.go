package rust

// This file lowers paths, and the items that give them their meaning: mod, use and extern crate.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (l *lowerer) alias(name string, target facts.ExprID, item *node, attrs *attributes, flags facts.Flags) {
	if attrs.conditional || l.macros.depth > 0 {
		flags |= conditional
	}
	d := facts.Decl{Name: name, Kind: facts.Alias, Flags: flags, Parent: l.scope, Type: target, Line: int32(l.line(item))}
	l.restrict(&d, item)
	l.Declare(d)
}

func (l *lowerer) module(n *node, attrs *attributes) {
	name, body := l.name(l.Child(n, "name")), l.Child(n, "body")
	pathMode := l.folderMode
	if l.folder == "" {
		pathMode = besideFile
	}
	if body != nil {
		d := facts.Decl{Name: name, Kind: facts.Namespace, Flags: isModule, Parent: l.scope}
		l.restrict(&d, n)
		id := l.Declare(d)
		l.noteMacroUse(l.Custom(opScope, l.Declared(id)), attrs)
		l.enterScope(id)
		if attrs.plainPath {
			name, l.folderMode = attrs.paths[len(attrs.paths)-1], pathMode
		}
		l.folder += name + "/"
		l.items(body)
		return
	}
	declare := func(file facts.ExprID) {
		l.alias(name, file, n, attrs, isModFile)
		l.noteMacroUse(file, attrs)
		l.refer(facts.Imports, file, n)
	}
	for _, file := range attrs.paths {
		declare(l.Module(l.folder+file, pathMode|exactPath))
	}
	if !attrs.plainPath {
		declare(l.Module(l.folder+name, l.folderMode))
	}
}

func (l *lowerer) externCrate(n *node, attrs *attributes) {
	name := l.name(l.Child(n, "name"))
	crate := l.Custom(opExtern, l.Literal(facts.None, name))
	if name == "self" {
		crate = l.Custom(opCrate, facts.None)
	}
	if renamed := l.Child(n, "alias"); renamed != nil {
		name = l.name(renamed)
	}
	l.alias(name, crate, n, attrs, isCrateAlias)
	l.noteMacroUse(crate, attrs)
	l.refer(facts.Imports, l.Custom(opImport, crate), n)
}

// A useTree is the part of a use declaration that has been read so far.
type useTree struct {
	item  *node
	attrs *attributes
	kind  facts.RefKind
	// prefix is the path before the braces, and last its final name.
	prefix facts.ExprID
	last   string
}

func (l *lowerer) useDeclaration(n *node, attrs *attributes) {
	tree := useTree{item: n, attrs: attrs, kind: facts.Imports}
	if l.visibility(n) != facts.Private {
		tree.kind = facts.ImportsToReexport
	} else if l.Decl(l.scope).Name == blockName {
		tree.kind = facts.ImportsInFunction
	}
	l.useClause(l.Child(n, "argument"), tree)
}

func (l *lowerer) useClause(n *node, tree useTree) {
	switch l.Kind(n) {
	case "", "ERROR":
	case "use_list":
		for clause := range n.Children() {
			l.useClause(clause, tree)
		}
	case "scoped_use_list":
		if path := l.Child(n, "path"); path != nil {
			tree.prefix, tree.last = l.usePath(path, tree.prefix, facts.AsQualifier), l.head(path)
		}
		l.useClause(l.Child(n, "list"), tree)
	case "use_wildcard":
		module := tree.prefix
		if n.First() != nil {
			module = l.usePath(n.First(), tree.prefix, facts.AsQualifier)
		}
		l.alias(globName, module, tree.item, tree.attrs, 0)
		l.refer(tree.kind, l.Custom(opImport, module), n)
	case "use_as_clause":
		l.useName(l.Child(n, "path"), l.name(l.Child(n, "alias")), tree)
	case "self":
		l.useName(n, tree.last, tree)
	default:
		l.useName(n, l.head(n), tree)
	}
}

func (l *lowerer) useName(path *node, name string, tree useTree) {
	l.alias(name, l.usePath(path, tree.prefix, 0), tree.item, tree.attrs, 0)
	l.refer(tree.kind, l.Custom(opImport, l.usePath(path, tree.prefix, facts.AsQualifier)), path)
}

// usePath continues a prefix, which may be None. With mode 0, it names whatever the alias is asked for.
func (l *lowerer) usePath(n *node, prefix facts.ExprID, mode facts.Mode) facts.ExprID {
	switch kind := l.Kind(n); {
	case kind == "scoped_identifier" && l.Child(n, "path") == nil:
		return l.Custom(opExtern, l.Literal(facts.None, l.head(n)))
	case kind == "scoped_identifier":
		return l.usePath(l.Child(n, "name"), l.usePath(l.Child(n, "path"), prefix, facts.AsQualifier), mode)
	case prefix == facts.None && kind == "identifier":
		return l.lookUp(l.name(n), mode|inUse)
	case prefix == facts.None:
		return l.keywordPath(n)
	case kind == "self":
		return prefix
	case kind == "super":
		return l.Custom(opSuper, prefix)
	}
	return l.Member(prefix, l.name(n), mode)
}

// modulePath lowers the text of one that names a module around the current scope.
func (l *lowerer) modulePath(text string) facts.ExprID {
	module := l.Custom(opCrate, facts.None)
	for i, name := range strings.Split(text, "::") {
		switch name = strings.TrimSpace(name); {
		case name == "" || name == "crate":
		case name == "self":
			module = l.Custom(opSelf, l.scopeExpr)
		case name == "super" && i == 0:
			module = l.Custom(opSuper, l.scopeExpr)
		case name == "super":
			module = l.Custom(opSuper, module)
		default:
			module = l.Member(module, strings.TrimPrefix(name, "r#"), facts.AsQualifier)
		}
	}
	return module
}

func (l *lowerer) keywordPath(n *node) facts.ExprID {
	switch l.Kind(n) {
	case "self":
		return l.Custom(opSelf, l.scopeExpr)
	case "super":
		return l.Custom(opSuper, l.scopeExpr)
	case "crate":
		return l.Custom(opCrate, facts.None)
	}
	return facts.Unknown
}

// A site is what the surroundings of a path know, by which one of several impls is chosen.
type site struct {
	expected facts.ExprID
	args     []facts.ExprID
}

// path lowers a path outside a use declaration. It refers to the types on the way, but not to its end.
func (l *lowerer) path(n *node, mode facts.Mode, at site) facts.ExprID {
	switch l.Kind(n) {
	case "identifier", "type_identifier":
		name := l.name(n)
		if value, ok := l.types.Lookup(name); ok && mode == 0 {
			return l.Custom(opValueOf, value)
		} else if ok {
			return l.Custom(opType, value)
		}
		return l.lookUp(name, mode)
	case "scoped_identifier", "scoped_type_identifier":
		return l.qualifiedPath(n, mode, at)
	case "generic_type", "generic_type_with_turbofish":
		args, _ := l.typeArgs(l.Child(n, "type_arguments"))
		return l.Instantiate(l.path(l.Child(n, "type"), mode, at), args...)
	case "bracketed_type":
		if qualified := l.Find(n, "qualified_type"); qualified != nil {
			return l.Custom(opType, l.typ(l.Child(qualified, "type")))
		}
		return l.Custom(opType, l.typ(n.First()))
	}
	return l.keywordPath(n)
}

func (l *lowerer) qualifiedPath(n *node, mode facts.Mode, at site) facts.ExprID {
	left, name := l.Child(n, "path"), l.head(n)
	if left == nil {
		return l.Custom(opExtern, l.Literal(facts.None, name))
	}
	if value, ok := l.knownProjection(n); ok && mode != 0 {
		return l.Custom(opType, value)
	}
	qualifier := l.path(left, facts.AsQualifier, site{})
	if name == "super" {
		return l.Custom(opSuper, qualifier)
	}
	member, head := l.Member(qualifier, name, mode), l.head(left)
	if isCapitalized(head) && !l.isTypeVariable(left) {
		l.refer(l.use, qualifier, left)
	} else if !isCapitalized(head) && !isPrimitive(head) && l.Kind(left) != "bracketed_type" {
		return member
	}
	trait := facts.Unknown
	if qualified := l.Find(left, "qualified_type"); qualified != nil {
		trait = l.typ(l.Child(qualified, "alias"))
	}
	return l.Custom(opPath, member, append([]facts.ExprID{l.caller(), trait, max(at.expected, facts.Unknown)}, at.args...)...)
}

// isTypeVariable reports whether a path is Self or a type parameter, whose use is no reference.
func (l *lowerer) isTypeVariable(n *node) bool {
	if kind := l.Kind(n); kind != "identifier" && kind != "type_identifier" {
		return false
	}
	_, ok := l.types.Lookup(l.name(n))
	return ok
}

// knownProjection returns T::Name where a where clause has given it bounds.
func (l *lowerer) knownProjection(n *node) (facts.ExprID, bool) {
	if !l.isTypeVariable(l.Child(n, "path")) {
		return facts.None, false
	}
	return l.types.Lookup(l.Text(n))
}

func isPrimitive(name string) bool {
	switch name {
	case "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32", "f64", "bool", "char", "str":
		return true
	}
	return false
}

// head returns the last name of a path, or the name by which the impls of a type are found.
func (l *lowerer) head(n *node) string {
	switch l.Kind(n) {
	case "":
		return ""
	case "identifier", "type_identifier", "primitive_type", "self", "super", "crate":
		return l.name(n)
	case "scoped_identifier", "scoped_type_identifier":
		return l.name(l.Child(n, "name"))
	case "generic_type", "generic_type_with_turbofish", "reference_type":
		return l.head(l.Child(n, "type"))
	case "dynamic_type":
		return l.head(l.Child(n, "trait"))
	case "bounded_type":
		return l.head(n.First())
	case "array_type":
		if l.Child(n, "length") != nil {
			return arrayType
		}
		return sliceType
	case "pointer_type":
		return pointerType
	case "function_type":
		return fnHead
	case "tuple_type":
		if l.isParenthesized(n) {
			return l.head(n.First())
		}
		return tupleHead
	case "unit_type":
		return tupleHead
	}
	return "_"
}
