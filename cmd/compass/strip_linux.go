//go:build !debug

package main

// A plain build leaves out the symbol table and the debug information, which are a sixth
// of the program. Stack traces and profiles of Go code need neither. For a debugger, build
// with -tags debug.

// #cgo LDFLAGS: -Wl,-s
import "C"
