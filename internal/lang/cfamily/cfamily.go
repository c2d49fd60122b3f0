// Package cfamily reads C and C++.
//
// The extractor can't see the headers that give a file its meaning, so it keeps
// what the preprocessor would need: the outline of conditionals and includes, the
// macros, and the tokens of anything that may be a macro's use. The rules then
// walk the includes of the file that is being resolved, as a compiler would. A
// name means what that walk has reached, a macro stands for the calls in its
// expansion, and a prototype for the definition that a linker would pick.
package cfamily

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Languages returns the dialects that this package reads.
func Languages() []*lang.Language {
	project := &lang.Project{Name: "c", IsManifest: isManifest, Load: loadProject}
	dialect := func(name, dialect string, syntax preproc.Dialect, isHeader bool) *lang.Language {
		return &lang.Language{
			Name: name, Dialect: dialect, Version: "14",
			Quoting: facts.Quoting{Mask: mending.Mask},
			Extract: func(text []byte) *facts.File { return extract(text, syntax, isHeader) },
			IsTest:  isTest, Rules: rules{}, Project: project,
		}
	}
	return []*lang.Language{
		dialect("c", "c", preproc.C, false),
		dialect("c", "c-header", preproc.Either, true),
		dialect("cpp", "cpp", preproc.CPP, false),
		dialect("cpp", "cpp-header", preproc.CPP, true),
	}
}

func isTest(file string) bool {
	words := strings.FieldsFunc(stem(file), func(r rune) bool { return r == '_' || r == '-' })
	isTestWord := func(word string) bool { return word == "test" || word == "tests" || word == "unittest" }
	return len(words) > 0 && (isTestWord(words[0]) || isTestWord(words[len(words)-1])) ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isTestWord)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

// What the extractor tells the rules. Besides these, the Params of a file's root are
// its outline, and the root's Value lists the lines of that. The Context of a
// declaration is a Pick of its written qualifier at its section. The Name of a
// function's parameter spells its type, to pair a prototype with a definition.
const (
	declaresOnly   = facts.LanguageFlag << iota // a prototype, an extern or a forward declaration
	fileLocal                                   // static, or in an unnamed namespace
	isConst                                     // a method
	isVirtual                                   // also by saying override
	isConstructor                               // hidden from lookups, which mean the class
	isExplicit                                  // a constructor
	converts                                    // a class with an operator that does
	isScoped                                    // an enum class
	specialises                                 // a class template
	isFunctionType                              // a typedef, with which a prototype looks like a variable
	isMacro                                     // its Type is its body
	takesArguments
	undefines
)

// asTag makes a lookup of "struct name" pass over typedefs.
const asTag = facts.LanguageMode

// asOwner marks the lookup of the qualifier that a definition is written with.
const asOwner = facts.LanguageMode << 1

// The words of File.Traits.
const (
	headerTrait = "header "
	cppTrait    = "c++ "
	// importableTrait marks a unit of a module that others can import. File.Package holds its name.
	importableTrait = "importable "
)

// usingDirective is the name of each "using namespace".
const usingDirective = "using namespace"

// The custom operators.
const (
	opScope      = "scope"     // the names that the declaration X sees, with Args as the using directives of its blocks
	opGlobal     = "::"        // the global namespace
	opThis       = "this"      // inside the function or class X
	opPrimitive  = "primitive" // the arithmetic type that the text X names
	opArrow      = "->"        // the object whose members X-> reaches
	opOperator   = "operator"  // the result of X's member that the text Args[0] names
	opArithmetic = "+"         // X combined with Args[0]
	opSigned     = "-"         // X after a sign or a complement
	opNamespace  = "namespace" // the one whose path is the text X
	opAuto       = "auto"      // a copy of X
	// opApplied is the use of an operator, whose value is X unless it is overloaded. Args are its Calls as a member and as a function.
	opApplied = "applied"
	// opUse is code that may use macros, as the text X. The calls in it follow, each as
	// Call(callee, the call, Pick(the use, index of the callee's token)).
	opUse = "use"
	// opLocals comes before the uses in a body. Its text X lists the locals there that could be called.
	opLocals = "locals"
)

// A const or an rvalue is a Literal of its type, with one of these texts.
const (
	constMark  = "const"
	rvalueMark = "&&"
)
