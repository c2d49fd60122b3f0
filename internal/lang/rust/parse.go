package rust

// This file hides from the grammar what is valid Rust but would be a syntax error to it.

import (
	"bytes"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// standIns are as long as what they replace, so that the tree fits the real text.
var standIns = [...]struct{ text, standIn string }{
	{"str!", "st_!"}, // the grammar takes str for the type alone
	{" safe fn ", "      fn "},
	{" safe static ", "      static "},
}

func parse(text []byte, lower func(f lowering.File, root *node)) *facts.File {
	parsable, isChanged := text, false
	for _, s := range standIns {
		if bytes.Contains(parsable, []byte(s.text)) {
			parsable, isChanged = bytes.ReplaceAll(parsable, []byte(s.text), []byte(s.standIn)), true
		}
	}
	return grammar.Extract(parsable, func(f lowering.File, root *node) {
		if isChanged {
			f.Tree.Source = string(text)
		}
		lower(f, root)
	})
}
