// Package eval works out what the references of one file mean, for every language.
//
// Expressions are evaluated lazily, to a [Type] and, where they name something,
// to its [Meaning]s. A declaration's type is computed in its generic form and
// then seen through an [Env], which supplies type arguments and the receiver.
// A language adds only its [Rules].
//
// Two invariants make incremental builds exact.
//
// Every read of another file goes through an accessor in world.go or offered.go, which
// records a [Question]. [Surface] digests the answer that a file gives to each question,
// and covers all that can be reached from that answer without asking again. So
// code that holds a [Symbol] may read its header, but must ask for its children,
// its parent and its inferred part, and must never use its position.
//
// An Evaluator serves one file and shares no result with another. Sharing would
// save little, and would make answers depend on history: with a.x = b.y and
// b.y = f() or a.x, what is remembered for b.y depends on which of the two some
// earlier file happened to ask for first.
package eval
