package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/graphdoc"
)

// skipped says in a word, and in full, why a file with this result was left out.
func (r *run) skipped(file *detect.File, result *state.Source) (reason, message string) {
	switch {
	case file.Skip == detect.Oversized:
		return file.Skip.String(), fmt.Sprintf("skipped: larger than max-source-bytes (%d)", r.options.MaxSourceBytes)
	case file.Skip != detect.NotSkipped:
		return file.Skip.String(), "skipped: " + file.Skip.String()
	case result != nil && result.Binary:
		return "binary", "skipped: a binary file, not source text"
	}
	return "", ""
}

// report completes the Result from the next state alone, so that it is the same
// whatever this run had to compute.
func (r *run) report() {
	var list []Diagnostic
	results := state.Cursor(r.next.Sources)
	for i := range r.next.Snapshot.Files {
		file := &r.next.Snapshot.Files[i]
		result := results.Seek(file.Path)
		if _, message := r.skipped(file, result); message != "" {
			list = append(list, Diagnostic{Path: file.Path, Message: message})
		} else if result != nil {
			for _, d := range slices.Concat(result.Syntax, result.Limits) {
				list = append(list, Diagnostic{file.Path, d.Line, d.Message})
			}
		}
	}
	for _, record := range r.next.Projects {
		for _, d := range record.Diagnostics {
			list = append(list, Diagnostic(d))
		}
	}
	list = append(list, layerDiagnostics(r.next.Layers.Reports)...)
	slices.SortFunc(list, compareDiagnostics)
	result := &r.log.result
	result.Diagnostics = list
	result.Receipt.Nodes, result.Receipt.Links, result.Receipt.Diagnostics = r.next.Nodes, r.next.Links, len(list)
}

func compareDiagnostics(a, b Diagnostic) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, strings.Compare(a.Message, b.Message))
}

// scanned lists the files for the manifest, each with its first diagnostic.
func (r *run) scanned() []graphdoc.File {
	first := map[string]Diagnostic{}
	for _, d := range slices.Backward(r.log.result.Diagnostics) {
		first[d.Path] = d
	}
	files, results := make([]graphdoc.File, len(r.next.Snapshot.Files)), state.Cursor(r.next.Sources)
	for i := range files {
		file, entry := &r.next.Snapshot.Files[i], &files[i]
		entry.Path, entry.Class = file.Path, file.Class.String()
		if file.Language != nil {
			entry.Language = file.Language.Name
		}
		if file.HasContent() {
			entry.Digest = file.Digest.String()
		}
		entry.Skipped, _ = r.skipped(file, results.Seek(file.Path))
		if d, ok := first[file.Path]; ok && entry.Skipped == "" {
			if entry.Partial = d.Message; d.Line > 0 {
				entry.Partial = fmt.Sprintf("line %d: %s", d.Line, d.Message)
			}
		}
	}
	return files
}
