// Package exactness holds the property test behind Compass's first promise: after
// any history, the output is a clean build's.
//
// Each file in testdata describes the projects of one language, as a txtar
// archive of lists. Projects draw on few names, so that clashes, shadowing and
// cycles are the rule. To cover another language, add a file.
package exactness
