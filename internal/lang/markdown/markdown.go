// Package markdown reads CommonMark: each heading opens a section, which is a node,
// and a link to a file or section of the tree is a documents link.
//
// A section's ID ends in the anchor that GitHub gives its heading. Only written
// links count: a name in the text is no evidence.
package markdown

import "github.com/compass-graph/compass/internal/lang"

const name = "markdown"

// Languages returns Markdown.
func Languages() []*lang.Language {
	return []*lang.Language{{
		Name: name, Dialect: name, Version: "2",
		Extract: extract, Rules: rules{},
	}}
}
