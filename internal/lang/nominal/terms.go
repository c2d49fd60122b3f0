// Package nominal holds the rules and the lowering that Java, Kotlin, Scala and C#
// share: types are named, live in packages that any file may add to, and have
// overloads that a call picks among by the types of its arguments.
//
// A name means different things in each class of a file, so a scope is a value:
// a chain of frames, each a Module type that [Lowering] builds with a Custom
// operator. An unqualified name is then a Member of its scope, and a member that
// may be an extension is a Member of a frame that pairs the receiver with the scope.
// Each language pushes frames in the order in which it looks.
//
// A package is never loaded whole: each file offers its top-level names. What
// neither the tree nor a prelude declares is an outside type, known by its simple name.
package nominal

import "github.com/compass-graph/compass/internal/lang/facts"

// The modes of a lookup. With none, it sees every kind of declaration.
const (
	// Called looks for functions first, and Read for values and types first.
	Called = facts.LanguageMode << iota
	Read
	// Strict keeps functions and values apart altogether, as Java does.
	Strict
	// Sugared lets a class or an object be called, a getter be read as a
	// property, and a call pass over nearer functions that don't fit.
	Sugared

	// Written goes with Read, for what is assigned to. No lookup constructs, so the bit is free.
	Written = facts.New
)

// The flags of a declaration.
const (
	// Constructor marks a method that bears the name of its type.
	Constructor = facts.LanguageFlag << iota
	// Extension marks a function or property whose first parameter is its
	// receiver. A Static one can be called plainly too.
	Extension
	// Hidden keeps a declaration from being found by its name.
	Hidden
	// Singleton marks a class whose name is its one instance.
	Singleton
	// Partial marks a type that other declarations add to.
	Partial
	// Open marks a type to which a code generator may add members.
	Open
	// Record marks a type whose Params are its components, for which the compiler adds members.
	Record
	// Final marks a type without subtypes.
	Final
	// Override marks a method that says it overrides.
	Override
	// Delegate marks a type whose values are functions.
	Delegate
	// Global marks an import that holds in its whole module.
	Global
	// GivesValue and GivesNothing mark a lambda whose form says which it does.
	GivesValue
	GivesNothing
	// AnyArity marks a lambda that leaves its parameters unsaid.
	AnyArity

	// OfType marks an Extension that is used on its receiver's type, as a static member is. No
	// function is a singleton, so the bit is free.
	OfType = Singleton
)

// Names that no source can spell.
const (
	// Companion is an alias, in a class, of the object that holds its statics.
	Companion = "<companion>"
	// Factory is an alias, in a class, of the function that calling its name means.
	Factory = "<factory>"
	// Star is the name of an import of every member.
	Star = "*"
	// FriendPrefix comes before the name of an assembly that sees the internal members of this one.
	FriendPrefix = "<friend>"
	// ImplicitConversion is the name of a conversion that needs no cast.
	ImplicitConversion = "op_Implicit"

	constructorName = "<init>"
	callName        = "<call>"
	// excludedPrefix comes before a name that its holder's imports of every member leave out.
	excludedPrefix = "<not>"
)

// What every chain of preludes declares. Primitive types start with an underscore.
const (
	objectType = "Object"
	stringType = "String"
	arrayType  = "_Array"
	voidType   = "_void"
	// Only C# has these: a value type or null, and what is passed by reference.
	nullableType  = "Nullable"
	referenceType = "ByReference"
	// apparentField, in a prelude's type, has the type that stands in for it.
	apparentField = "_apparent"
)

// Operators that make a frame. X is the outer frame.
const (
	framePrelude  = "prelude"  // the built-in names
	frameGlobal   = "global"   // those, and the outermost packages
	frameWithin   = "within"   // the members of a receiver, or of a package with its subpackages
	frameBeside   = "beside"   // the members of a package alone
	frameNamed    = "named"    // a holder's imports of single names
	frameStarred  = "starred"  // a holder's imports of every member
	frameLocal    = "local"    // a holder's local extensions
	frameReceiver = "receiver" // the members of a receiver, then the extensions in scope
	frameSuper    = "super"    // the inherited members of a receiver
	framePackage  = "package:" // followed by the package's name
)

// Operators that make a value.
const (
	// OpArithmetic is the result of a numeric operator, or of joining strings. Where
	// the operands are neither, it is the second operand of its own, if there is one.
	OpArithmetic = "arithmetic"
	// OpCommon is the nearest type that its operands share.
	OpCommon = "common"
	// OpThis is the innermost receiver of the scope X.
	OpThis = "this"
	// OpLambdaReceiver is the receiver that the function type X gives a lambda.
	OpLambdaReceiver = "lambda receiver"
	// OpImplicitParam is the first operand if the function type X has one parameter, and the second if none.
	OpImplicitParam = "implicit parameter"
	// OpResult is the result of the function type X.
	OpResult = "result"
	// OpInvoked is what calling the value X calls. Any operand is the function that a
	// value which can't be called doesn't hide.
	OpInvoked = "invoked"
	// OpTypeOf names the type of the value X.
	OpTypeOf = "type of"
	// OpMatched is the value X, known to be of the type that its operand names.
	OpMatched = "matched"
	// OpReferred is the function X, and unknown where X is a property.
	OpReferred = "referred"
	// OpGiven is what reading the generic method X gives, with its operands as type arguments.
	OpGiven = "given"
	// OpWiden is what a variable holds that starts as X: a constant's type.
	OpWiden = "widen"
	// OpNullable is X or null, and OpNotNull is X without null.
	OpNullable = "nullable"
	OpNotNull  = "not null"

	// OpWildcards is a value of the type X, where each operand that is Unknown stands for its parameter's bound.
	OpWildcards = "wildcards"

	opExpected  = "expected"  // the Expected X, of a call that is itself expected to give the operand
	opCaptured  = "captured"  // the field that the operand names, if there is one, and else the local X
	opComponent = "component" // of X, at the position that its operand spells
	// constantText is that of a Literal number, which suits any numeric type.
	constantText = "constant"
)
