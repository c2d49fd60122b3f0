// Package bash reads shell scripts.
//
// A script sees its own functions and those of the files that it sources. The
// extractor works out each sourced path as far as the text tells, and the rules
// find the file. A command that no script defines is a program outside the tree.
package bash

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Languages returns the dialects that this package reads.
func Languages() []*lang.Language {
	return []*lang.Language{{
		Name:    "bash",
		Dialect: "bash",
		Version: "11",
		Quoting: facts.Quoting{Mask: mending.Mask},
		Extract: extract,
		IsTest:  isTest,
		Rules:   rules{},
	}}
}

func isTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") ||
		strings.Contains("/"+file, "/tests/") || strings.Contains("/"+file, "/test/")
}
