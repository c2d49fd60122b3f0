// Package manifest reads the files that describe a project, with one file of code for each format.
// The graph, the api command, the code index and check all read through it, so they agree.
//
// It opens no file and runs none. Of a manifest that is a program, such as setup.py, it takes
// what the program states as a literal.
package manifest

import (
	"errors"
	"fmt"
)

// A Fault is an error in a manifest. Line is 0 where it is unknown.
type Fault struct {
	Line    int
	Message string
}

func (f Fault) Error() string {
	if f.Line == 0 {
		return f.Message
	}
	return fmt.Sprintf("line %d: %s", f.Line, f.Message)
}

// Files is the part of lang.Manifests that reading needs.
type Files interface {
	Paths() []string
	Read(path string) (text []byte, ok bool)
	Report(path string, line int, message string)
}

// Load parses a manifest for the graph. A fault becomes a diagnostic.
func Load[T any](source Files, file string, parse func(text []byte) (T, error)) T {
	text, _ := source.Read(file)
	parsed, err := parse(text)
	Report(source, file, err)
	return parsed
}

// Report makes a diagnostic of an error, if there is one.
func Report(source Files, file string, err error) {
	if fault, ok := errors.AsType[Fault](err); ok {
		source.Report(file, fault.Line, fault.Message)
	} else if err != nil {
		source.Report(file, 0, err.Error())
	}
}

// A Kind is the type of a Value.
type Kind uint8

// Computed is what only running a script would tell. Scalar is a number or a boolean.
const (
	Computed Kind = iota
	Null
	Scalar
	String
	List
	Table
)

// A Value is a part of a manifest in any format. A nil one is absent. Every method accepts that,
// and takes a value of an unexpected kind for an absent one. The keys that a method takes are a
// path down from the value.
type Value struct {
	Kind Kind
	// Key is its name in the table around it.
	Key     string
	Literal string
	// Line and EndLine are set in JSON.
	Line, EndLine int
	items         []*Value
	size          int // with all that it holds, in a script
}

func (v *Value) add(key string, item *Value) {
	member := *item // a script's constant may stand under several keys
	member.Key = key
	v.items = append(v.items, &member)
}

// Get returns a value. Where a key is repeated, the last one counts.
func (v *Value) Get(keys ...string) *Value {
	if v == nil || len(keys) == 0 {
		return v
	}
	for i := len(v.items) - 1; i >= 0 && v.Kind == Table; i-- {
		if v.items[i].Key == keys[0] {
			return v.items[i].Get(keys[1:]...)
		}
	}
	return nil
}

// Is reports whether there is a value of a kind.
func (v *Value) Is(kind Kind, keys ...string) bool {
	v = v.Get(keys...)
	return v != nil && v.Kind == kind
}

// Text returns a string, or the text of an XML element.
func (v *Value) Text(keys ...string) string {
	if v = v.Get(keys...); v == nil || v.Kind == Scalar {
		return ""
	}
	return v.Literal
}

// IsTrue reports whether a value is the boolean true.
func (v *Value) IsTrue(keys ...string) bool {
	return v.Is(Scalar, keys...) && v.Get(keys...).Literal == "true"
}

// Items returns the items of a list, or the members of a table in their order.
func (v *Value) Items(keys ...string) []*Value {
	if v = v.Get(keys...); v == nil {
		return nil
	}
	return v.items[:len(v.items):len(v.items)]
}

// Keys returns the keys of a table.
func (v *Value) Keys(keys ...string) (all []string) {
	for _, member := range v.Items(keys...) {
		if member.Key != "" {
			all = append(all, member.Key)
		}
	}
	return all
}

// All is like Get, but follows every repeated key, and each item of a list on the way.
func (v *Value) All(keys ...string) (all []*Value) {
	if v != nil && v.Kind != List && len(keys) == 0 {
		return []*Value{v}
	}
	for _, item := range v.Items() {
		if v.Kind == List {
			all = append(all, item.All(keys...)...)
		} else if item.Key == keys[0] {
			all = append(all, item.All(keys[1:]...)...)
		}
	}
	return all
}

// Texts returns the strings at any depth of what All finds, other than empty ones.
func (v *Value) Texts(keys ...string) (texts []string) {
	for _, found := range v.All(keys...) {
		if text := found.Text(); text != "" {
			texts = append(texts, text)
		}
		for _, member := range found.items {
			texts = append(texts, member.Texts()...)
		}
	}
	return texts
}
