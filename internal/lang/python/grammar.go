package python

import (
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/compass-graph/compass/internal/lang/syntax"
)

type node = syntax.Node

const (
	kAliasedImport = syntax.FirstKind + iota
	kAsPattern
	kAssert
	kAssignment
	kAttribute
	kAugmentedAssignment
	kAwait
	kBinary
	kBlock
	kBool
	kBoolean
	kCall
	kCase
	kClass
	kClassPattern
	kComparison
	kConcatenatedString
	kConditional
	kDecorated
	kDecorator
	kDelete
	kDict
	kDictComprehension
	kDictSplat
	kDottedName
	kElif
	kEllipsis
	kElse
	kExcept
	kExpressionStatement
	kFinally
	kFloat
	kFor
	kForClause
	kFunction
	kGenerator
	kGlobal
	kIdentifier
	kIf
	kIfClause
	kImport
	kImportFrom
	kInteger
	kInterpolation
	kJump
	kKeywordArgument
	kKeywordPattern
	kKeywordSeparator
	kLambda
	kList
	kListComprehension
	kListSplat
	kMatch
	kNamedExpression
	kNone
	kNonlocal
	kNot
	kPair
	kParenthesized
	kRaise
	kReturn
	kSet
	kSetComprehension
	kSlice
	kSplatPattern
	kString
	kSubscript
	kTry
	kTuple
	kTypeAlias
	kTypedParameter
	kUnary
	kWhile
	kWildcard
	kWith
	kYield
	kIgnored

	kAsync
	kFrom
)

const (
	fAlias syntax.Field = 1 + iota
	fArguments
	fBody
	fCondition
	fDefinition
	fFunction
	fLeft
	fModule
	fName
	fParameters
	fReturnType
	fRight
	fSuperclasses
	fType
	fTypeParameters
	fValue
)

var pythonGrammar = syntax.Grammar{
	Language: grammar.Language,
	Kinds: []string{
		kAliasedImport:       "aliased_import",
		kAsPattern:           "as_pattern",
		kAssert:              "assert_statement",
		kAssignment:          "assignment",
		kAttribute:           "attribute",
		kAugmentedAssignment: "augmented_assignment",
		kAwait:               "await",
		kBinary:              "binary_operator",
		kBlock:               "block",
		kBool:                "true false",
		kBoolean:             "boolean_operator",
		kCall:                "call",
		kCase:                "case_clause",
		kClass:               "class_definition",
		kClassPattern:        "class_pattern",
		kComparison:          "comparison_operator",
		kConcatenatedString:  "concatenated_string",
		kConditional:         "conditional_expression",
		kDecorated:           "decorated_definition",
		kDecorator:           "decorator",
		kDelete:              "delete_statement",
		kDict:                "dictionary",
		kDictComprehension:   "dictionary_comprehension",
		kDictSplat:           "dictionary_splat dictionary_splat_pattern",
		kDottedName:          "dotted_name",
		kElif:                "elif_clause",
		kEllipsis:            "ellipsis",
		kElse:                "else_clause",
		kExcept:              "except_clause",
		kExpressionStatement: "expression_statement",
		kFinally:             "finally_clause",
		kFloat:               "float",
		kFor:                 "for_statement",
		kForClause:           "for_in_clause",
		kFunction:            "function_definition",
		kGenerator:           "generator_expression",
		kGlobal:              "global_statement",
		kIdentifier:          "identifier",
		kIf:                  "if_statement",
		kIfClause:            "if_clause",
		kImport:              "import_statement",
		kImportFrom:          "import_from_statement",
		kInteger:             "integer",
		kInterpolation:       "interpolation",
		kJump:                "break_statement continue_statement",
		kKeywordArgument:     "keyword_argument",
		kKeywordPattern:      "keyword_pattern",
		kKeywordSeparator:    "keyword_separator",
		kLambda:              "lambda",
		kList:                "list",
		kListComprehension:   "list_comprehension",
		kListSplat:           "list_splat list_splat_pattern",
		kMatch:               "match_statement",
		kNamedExpression:     "named_expression",
		kNone:                "none",
		kNonlocal:            "nonlocal_statement",
		kNot:                 "not_operator",
		kPair:                "pair",
		kParenthesized:       "parenthesized_expression as_pattern_target case_pattern",
		kRaise:               "raise_statement",
		kReturn:              "return_statement",
		kSet:                 "set",
		kSetComprehension:    "set_comprehension",
		kSlice:               "slice",
		kSplatPattern:        "splat_pattern",
		kString:              "string",
		kSubscript:           "subscript",
		kTry:                 "try_statement",
		kTuple:               "tuple expression_list pattern_list tuple_pattern list_pattern",
		kTypeAlias:           "type_alias_statement",
		kTypedParameter:      "typed_parameter",
		kUnary:               "unary_operator",
		kWhile:               "while_statement",
		kWildcard:            "wildcard_import",
		kWith:                "with_statement",
		kYield:               "yield",
		kIgnored: "string_start string_content string_end type_conversion positional_separator " +
			"future_import_statement",
	},
	Tokens: []string{kAsync: "async", kFrom: "from"},
	Fields: []string{
		fAlias:          "alias",
		fArguments:      "arguments",
		fBody:           "body consequence",
		fCondition:      "condition",
		fDefinition:     "definition",
		fFunction:       "function",
		fLeft:           "left",
		fModule:         "module_name",
		fName:           "name",
		fParameters:     "parameters",
		fReturnType:     "return_type",
		fRight:          "right",
		fSuperclasses:   "superclasses",
		fType:           "type",
		fTypeParameters: "type_parameters",
		fValue:          "value",
	},
	Drop: []syntax.Kind{kIgnored},
}
