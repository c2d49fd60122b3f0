package rust

// This file is what the extractor and the rules agree on, beyond the shared facts.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	// isModule marks the Namespace of an inline module. Others are blocks and impls.
	isModule facts.Flags = facts.LanguageFlag << iota
	// isImpl marks the Namespace of an impl. Type is its self type, Bases its trait,
	// and Params its type parameters, which are not inferred like a function's.
	isImpl
	// forReference marks an impl whose self type is a reference.
	forReference
	// hasMacros marks a scope in which a macro may declare more than is written.
	hasMacros
	// isModFile marks the Alias of `mod name;`, and isCrateAlias that of `extern crate`.
	isModFile
	isCrateAlias
	// conditional marks an Alias, an impl or a method under a cfg.
	conditional
	isVariant
	// isUnit marks a struct or a variant without fields, whose name is its value.
	isUnit
	// takesSelf marks a method whose first parameter is self, and takesPin one whose self is pinned.
	takesSelf
	takesPin
	// borrowsSelf marks a method that takes self by reference.
	borrowsSelf
	// isPinned marks a struct that pin-project gives a projection, and the fields that stay pinned in it.
	isPinned
	// toParent marks what is pub(super).
	toParent
	// isMacroImpl marks a Namespace that stands for the impls of a trait in a macro's body. It is named as an impl.
	isMacroImpl
	// toPath marks what is pub(in path). Its Context is that module.
	toPath
)

const (
	// lexical makes a Member of a scope look outward too, as a Name does.
	lexical facts.Mode = facts.LanguageMode << iota
	// inUse marks the first name of a use path.
	inUse
)

// The modes of a Module, which is a `mod name;`.
const (
	// exactPath says that the specifier is a file, from a path attribute.
	exactPath facts.Mode = facts.LanguageMode << iota
	// besideFile says that it starts at the file's folder rather than at its module's.
	besideFile
)

// Names that no identifier can have.
const (
	globName        = "*"
	blockName       = "{}"
	constructorName = "()"
	// includeName is that of the Alias of an include!, which is flagged isModFile.
	includeName = "include!"
	// macroMark ends the name of a macro_rules definition.
	macroMark = "!"
	// macroUseName is that of a Field whose Type is a module or a crate under #[macro_use].
	macroUseName = "#[macro_use]"
	// anyType is the head of a blanket impl.
	anyType = "*"
)

// The operators, with their X and then their arguments.
const (
	opScope     = "scope"     // a Declared file, module, block or caller: its Module
	opSelf      = "self"      // a scope: the module around it
	opSuper     = "super"     // a scope: the parent of the module around it
	opCrate     = "crate"     // none: the root of the crate
	opExtern    = "extern"    // a Literal: what `::name` and `extern crate name` mean
	opImport    = "import"    // a use path: the file or the outside crate that it imports
	opMethod    = "method"    // a Member; the caller, then the receiver and the arguments
	opPath      = "path"      // a Member of a type; the caller, a trait, the expected result, the arguments
	opType      = "type"      // a value: its type, as a qualifier
	opValueOf   = "value"     // a value: what the name of its type means as a value
	opProject   = "project"   // a Member of a value: that associated type; a trait
	opField     = "field"     // a Member of a value; the struct or variant of a pattern, the scope
	opLiteral   = "literal"   // a struct or variant; its fields, as Keywords
	opEither    = "either"    // none; alternatives, of which each fills the gaps of those before
	opHolding   = "holding"   // a container; the values that were put into it
	opBorrow    = "&"         // a value
	opBorrowMut = "&mut"      // a value
	opOwned     = "owned"     // a value, as cloning it gives
	opDeref     = "deref"     // a value, which may be a reference that has lost its mark
	opDerefAny  = "deref any" // a value that is a reference only if it is marked
	opIndex     = "index"     // a value; the index
	opTry       = "try"       // a value
	opOperator  = "operator"  // a Member, named for the method, of the first operand; the second, if any
	opBinding   = "binding"   // a Literal: the name of an associated type, and what it is bound to
	opMacro     = "macro"     // a Literal: the name of a macro; the shape of its arguments, its qualifier or None, the scope
	opCollect   = "collect"   // a collection; the type of its items
)

// implName names an impl by the heads of its type and its trait, under which it is offered.
func implName(typeHead, traitHead string) string { return "impl " + traitHead + " " + typeHead }

func implHeads(impl *facts.Decl) (typeHead, traitHead string) {
	traitHead, typeHead, _ = strings.Cut(strings.TrimPrefix(impl.Name, "impl "), " ")
	return typeHead, traitHead
}

// The prelude's names for what Rust writes with punctuation.
const (
	sliceType   = "slice"
	arrayType   = "array"
	pointerType = "pointer"
	tupleHead   = "tuple"
	fnHead      = "fn"
)

// isCapitalized tells, by Rust's naming rules, a constant or a variant from a binding.
func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
