// Package eval works out what the references of one file mean.
package eval

// Rules are what a language adds to the shared evaluator.
type Rules interface{}
