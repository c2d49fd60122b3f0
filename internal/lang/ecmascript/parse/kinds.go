package parse

import "github.com/compass-graph/compass/internal/lang/syntax"

// The kinds of node, which mean the same in all three grammars.
const (
	Comment syntax.Kind = syntax.FirstKind + iota
	Ignored

	// Names and literals.
	Identifier
	PropertyName
	TypeName
	ComputedName
	String
	Template
	Number
	Boolean
	Null
	Regex
	This
	Super
	Import
	MetaProperty

	// Expressions.
	Array
	Object
	Pair
	Spread
	Arrow
	FunctionExpression
	ClassExpression
	Call
	New
	Arguments
	Member
	Subscript
	Parenthesized
	Sequence
	Assignment
	CompoundAssignment
	Await
	Yield
	Binary
	Unary
	Update
	Ternary
	As
	Satisfies
	TypeAssertion
	NonNull
	Instantiation
	Substitution
	Decorator
	JSXElement
	JSXOpening
	JSXAttribute
	JSXExpression

	// Patterns.
	ArrayPattern
	ObjectPattern
	PairPattern
	DefaultPattern
	RestPattern
	Parameter
	OptionalParameter

	// Statements.
	Block
	ExpressionStatement
	If
	Switch
	Case
	For
	ForIn
	While
	Try
	Catch
	Return
	Throw
	Break
	Continue
	Labeled

	// Declarations.
	Variables
	Declarator
	FunctionDeclaration
	ClassDeclaration
	Heritage
	ExtendsClause
	ImplementsClause
	Method
	Property
	StaticBlock
	Accessibility
	Interface
	TypeAlias
	Enum
	EnumAssignment
	Namespace
	Ambient
	ImportStatement
	ImportClause
	ImportRequire
	ImportAlias
	NamespaceImport
	Specifiers
	Specifier
	ExportStatement
	NamespaceExport

	// Types.
	Annotation
	Predefined
	QualifiedType
	GenericType
	TypeParameter
	ThisType
	ArrayType
	TupleType
	RestType
	OptionalType
	UnionType
	IntersectionType
	ConditionalType
	InferType
	FunctionType
	ConstructorType
	ObjectType
	CallSignature
	ConstructSignature
	IndexSignature
	MappedClause
	LookupType
	TypeQuery
	KeyofType
	LiteralType
	TemplateType
	Predicate
	Asserts

	// Keywords and punctuation.
	TokenAsync
	TokenStatic
	TokenGet
	TokenSet
	TokenStar
	TokenAbstract
	TokenReadonly
	TokenConst
	TokenVar
	TokenLet
	TokenDefault
	TokenType
	TokenGlobal
	TokenAwait
	TokenOptional
	TokenOperator
	kindCount
)

// IsToken reports whether a node is a keyword or punctuation.
func IsToken(n *syntax.Node) bool { return n.Kind() >= TokenAsync }

// The roles of a node in its parent.
const (
	FieldName syntax.Field = 1 + iota
	FieldValue
	FieldBody
	FieldType
	FieldLeft
	FieldRight
	FieldOperator
	FieldObject
	FieldFunction
	FieldArguments
	FieldParameters
	FieldCondition
	FieldConsequence
	FieldAlternative
	FieldSource
	FieldAlias
	FieldKind
	FieldTypeParameters
	FieldTypeArguments
	FieldReturnType
	FieldConstraint
	fieldCount
)

// A vocabulary names nodes as the grammars do. Each grammar has several.
type vocabulary struct {
	kinds, tokens [kindCount]string
	fields        [fieldCount]string
}

var common = vocabulary{
	kinds: [kindCount]string{
		Comment: "comment", Ignored: "empty_statement optional_chain string_fragment escape_sequence hash_bang_line statement_identifier import_attribute",
		Identifier:   "identifier shorthand_property_identifier shorthand_property_identifier_pattern",
		PropertyName: "property_identifier private_property_identifier", ComputedName: "computed_property_name",
		String: "string", Template: "template_string", Number: "number", Boolean: "true false", Null: "null undefined",
		Regex: "regex", This: "this", Super: "super", Import: "import", MetaProperty: "meta_property",
		Array: "array", Object: "object", Pair: "pair", Spread: "spread_element", Arrow: "arrow_function",
		FunctionExpression: "function_expression generator_function", ClassExpression: "class",
		Call: "call_expression", New: "new_expression", Arguments: "arguments", Member: "member_expression",
		Subscript: "subscript_expression", Parenthesized: "parenthesized_expression", Sequence: "sequence_expression",
		Assignment: "assignment_expression", CompoundAssignment: "augmented_assignment_expression",
		Await: "await_expression", Yield: "yield_expression", Binary: "binary_expression", Unary: "unary_expression",
		Update: "update_expression", Ternary: "ternary_expression", Substitution: "template_substitution", Decorator: "decorator",
		ArrayPattern: "array_pattern", ObjectPattern: "object_pattern", PairPattern: "pair_pattern",
		DefaultPattern: "assignment_pattern object_assignment_pattern", RestPattern: "rest_pattern",
		Block: "statement_block", ExpressionStatement: "expression_statement", If: "if_statement", Switch: "switch_statement",
		Case: "switch_case switch_default", For: "for_statement", ForIn: "for_in_statement", While: "while_statement do_statement",
		Try: "try_statement", Catch: "catch_clause", Return: "return_statement", Throw: "throw_statement",
		Break: "break_statement", Continue: "continue_statement", Labeled: "labeled_statement",
		Variables: "lexical_declaration variable_declaration", Declarator: "variable_declarator",
		FunctionDeclaration: "function_declaration generator_function_declaration", ClassDeclaration: "class_declaration",
		Heritage: "class_heritage", Method: "method_definition", StaticBlock: "class_static_block",
		ImportStatement: "import_statement", ImportClause: "import_clause", NamespaceImport: "namespace_import",
		Specifiers: "named_imports export_clause", Specifier: "import_specifier export_specifier",
		ExportStatement: "export_statement", NamespaceExport: "namespace_export",
	},
	tokens: [kindCount]string{
		TokenAsync: "async", TokenStatic: "static", TokenGet: "get", TokenSet: "set", TokenStar: "*",
		TokenConst: "const", TokenVar: "var", TokenLet: "let", TokenDefault: "default", TokenAwait: "await",
		TokenOperator: "&& || ?? == === != !== instanceof in of ! typeof void + &&= ||= ??=",
	},
	fields: [fieldCount]string{
		FieldName: "name property key pattern", FieldValue: "value argument index declaration", FieldBody: "body",
		FieldLeft: "left", FieldRight: "right", FieldOperator: "operator", FieldObject: "object",
		FieldFunction: "function constructor", FieldArguments: "arguments", FieldParameters: "parameters parameter",
		FieldCondition: "condition", FieldConsequence: "consequence", FieldAlternative: "alternative",
		FieldSource: "source", FieldAlias: "alias", FieldKind: "kind",
	},
}

var types = vocabulary{
	kinds: [kindCount]string{
		Ignored: "override_modifier", TypeName: "type_identifier", As: "as_expression", Satisfies: "satisfies_expression",
		Member: "nested_identifier", NonNull: "non_null_expression", Instantiation: "instantiation_expression",
		Parameter: "required_parameter", OptionalParameter: "optional_parameter",
		FunctionDeclaration: "function_signature", ClassDeclaration: "abstract_class_declaration",
		ExtendsClause: "extends_clause extends_type_clause", ImplementsClause: "implements_clause",
		Method: "method_signature abstract_method_signature", Property: "public_field_definition property_signature",
		Accessibility: "accessibility_modifier", Interface: "interface_declaration", TypeAlias: "type_alias_declaration",
		Enum: "enum_declaration", EnumAssignment: "enum_assignment", Namespace: "internal_module module",
		Ambient: "ambient_declaration", ImportRequire: "import_require_clause", ImportAlias: "import_alias",
		Annotation: "type_annotation adding_type_annotation omitting_type_annotation opting_type_annotation " +
			"type_predicate_annotation asserts_annotation parenthesized_type readonly_type flow_maybe_type constraint default_type",
		Predefined: "predefined_type", QualifiedType: "nested_type_identifier", GenericType: "generic_type",
		TypeParameter: "type_parameter", ThisType: "this_type", ArrayType: "array_type", TupleType: "tuple_type",
		RestType: "rest_type", OptionalType: "optional_type", UnionType: "union_type", IntersectionType: "intersection_type",
		ConditionalType: "conditional_type", InferType: "infer_type", FunctionType: "function_type",
		ConstructorType: "constructor_type", ObjectType: "object_type", CallSignature: "call_signature",
		ConstructSignature: "construct_signature", IndexSignature: "index_signature", MappedClause: "mapped_type_clause",
		LookupType: "lookup_type", TypeQuery: "type_query", KeyofType: "index_type_query", LiteralType: "literal_type",
		TemplateType: "template_literal_type", Predicate: "type_predicate", Asserts: "asserts",
	},
	tokens: [kindCount]string{TokenAbstract: "abstract", TokenReadonly: "readonly", TokenType: "type", TokenGlobal: "global", TokenOptional: "?"},
	fields: [fieldCount]string{
		FieldType: "type", FieldObject: "module", FieldTypeParameters: "type_parameters", FieldTypeArguments: "type_arguments",
		FieldReturnType: "return_type", FieldConstraint: "constraint index_type",
	},
}

var jsx = vocabulary{kinds: [kindCount]string{
	Ignored: "jsx_text jsx_closing_element html_character_reference", JSXElement: "jsx_element",
	JSXOpening: "jsx_opening_element jsx_self_closing_element", JSXAttribute: "jsx_attribute", JSXExpression: "jsx_expression",
}}

var (
	typeScriptOnly = vocabulary{kinds: [kindCount]string{TypeAssertion: "type_assertion"}}
	javaScriptOnly = vocabulary{kinds: [kindCount]string{Property: "field_definition"}}
)
