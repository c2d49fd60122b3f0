package engine

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// verify builds the same tree over an empty cache, and compares what is published.
func (h host) verify(ctx context.Context, options Options) (differences []Difference, err error) {
	scratch, err := os.MkdirTemp("", "compass-verify-")
	if err != nil {
		return nil, failure(StagePublish, err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	clean := options
	clean.Out, clean.Verify, clean.Explain = scratch, false, false
	h.generated = append(slices.Clone(h.generated), options.Out)
	if _, err := h.build(ctx, clean); err != nil {
		return nil, err
	}
	for _, name := range [...]string{graphdoc.GraphName, graphdoc.ReportName, graphdoc.ViewerName, graphdoc.ManifestName} {
		var versions [2][]byte
		for i, folder := range [...]string{options.Out, scratch} {
			if versions[i], err = os.ReadFile(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, failure(StagePublish, err)
			}
		}
		if !bytes.Equal(versions[0], versions[1]) {
			differences = append(differences, compareLines(name, versions[0], versions[1]))
		}
	}
	return differences, nil
}

const maxShownLines, maxShownBytes = 20, 1000

// compareLines finds the lines that either version has more often than the other.
func compareLines(name string, published, clean []byte) Difference {
	d := Difference{Artifact: name}
	d.Extra = surplus(string(published), string(clean), &d.Omitted)
	d.Missing = surplus(string(clean), string(published), &d.Omitted)
	return d
}

func surplus(text, other string, omitted *int) (lines []string) {
	counts := map[string]int{}
	for line := range strings.Lines(other) {
		counts[line]++
	}
	for line := range strings.Lines(text) {
		if counts[line]--; counts[line] >= 0 {
			continue
		}
		if len(lines) == maxShownLines {
			*omitted++
		} else if line = strings.TrimSuffix(line, "\n"); len(line) > maxShownBytes {
			lines = append(lines, strings.ToValidUTF8(line[:maxShownBytes], "")+"…")
		} else {
			lines = append(lines, strings.Clone(line))
		}
	}
	return lines
}
