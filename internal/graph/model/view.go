package model

import (
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
)

// A View is what queries read: a graph that has been committed, and perhaps not analysed or published.
type View struct {
	Index     *index.Index
	Options   graphdoc.Options
	Languages map[string]graphdoc.LanguageCounts
	// Built reports whether the graph was built from this content of a file.
	Built func(path string, content fingerprint.Digest) bool
	// Unparsed lists the scanned files that are no source, or were skipped. The caller may change the list.
	Unparsed func() []UnparsedFile
}

// An UnparsedFile is a scanned file of whose text the graph knows nothing.
type UnparsedFile struct {
	Path     string
	IsSource bool
}

// CountLanguages sums up the sources of each language.
func CountLanguages(sources []Source) map[string]graphdoc.LanguageCounts {
	languages := map[string]graphdoc.LanguageCounts{}
	for len(sources) > 0 {
		// Neighbours are mostly of one language, and so need one look-up.
		name := sources[0].Language
		counts := languages[name]
		for ; len(sources) > 0 && sources[0].Language == name; sources = sources[1:] {
			calls := &sources[0].Calls
			counts.Files++
			counts.Calls.Resolved += calls.Resolved
			counts.Calls.External += calls.External
			counts.Calls.Ambiguous += calls.Ambiguous
			counts.Calls.Unresolved += calls.Unresolved
			counts.Calls.OutsideValues += calls.OutsideValues
		}
		languages[name] = counts
	}
	delete(languages, "")
	return languages
}
