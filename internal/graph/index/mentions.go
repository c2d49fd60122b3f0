package index

import (
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/graph/mention"
)

// Mentions visits the mentions of a word, with the first node of the file that has each.
// The files come in no order.
func (x *Index) Mentions(word mention.Word, visit func(file Node, m mention.Mention)) {
	var found []mention.Mention
	x.each(mentionedWords, widen(uint32(word)), func(piece, at int) bool {
		found = x.piece(piece).mentions.Append(found[:0], at, at+1)
		for _, m := range found {
			visit(x.firsts[piece], m)
		}
		return true
	})
}

// HasMentions is false for an index that was made from graph.json, which has none.
func (x *Index) HasMentions() bool {
	return len(x.entries) == 0 || x.Fragment(0) != fingerprint.Digest{}
}
