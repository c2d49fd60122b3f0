package layer

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

const (
	maxLine    = 1 << 28
	maxMembers = 1000
)

// check holds a layer to what the merge and the renderers take for granted.
func check(l *graphdoc.Layer) error {
	if !isWord(l.Name, "-") {
		return fmt.Errorf("%q is no name for a layer: use lowercase letters, digits and hyphens", l.Name)
	}
	for i := range l.Fragments {
		if err := checkFragment(&l.Fragments[i]); err != nil {
			return fmt.Errorf("fragment %d: %w", i+1, err)
		}
	}
	return nil
}

func checkFragment(f *graphdoc.LayerFragment) error {
	if (f.File == "") != (f.Digest == "") || f.File != "" && !isPath(f.File) || f.File == "" && len(f.Needs)+len(f.Reads) > 0 {
		return errors.New("it needs both a path from the root and a digest, or neither")
	}
	listed := make(map[string]bool, len(f.Nodes))
	for i := range f.Nodes {
		listed[f.Nodes[i].ID] = true
	}
	for i := range f.Nodes {
		if err := checkNode(&f.Nodes[i], f.File, listed); err != nil {
			return fmt.Errorf("the node %q %w", f.Nodes[i].ID, err)
		}
	}
	for i := range f.Links {
		if l := &f.Links[i]; checkLink(l, listed) != nil {
			return fmt.Errorf("the link from %q to %q %w", l.Source, l.Target, checkLink(l, listed))
		}
	}
	for _, h := range f.Hyperedges {
		if h.ID == "" || len(h.Nodes) < 3 || len(h.Nodes) > maxMembers || !isWord(h.Relation, "_") || !isConfidence(h.Confidence) {
			return fmt.Errorf("the hyperedge %q needs an ID, 3 to %d nodes, a relation and a confidence", h.ID, maxMembers)
		}
	}
	return nil
}

func checkNode(n *graphdoc.Node, file string, listed map[string]bool) error {
	owner := graphdoc.OwnerID(n.ID)
	prefix, _, prefixed := strings.Cut(owner, ":")
	switch {
	case !listed[owner]:
		return fmt.Errorf("comes without %q", owner)
	case prefixed && (!isWord(prefix, "_") || isReserved(owner)):
		return errors.New("has a prefix that a layer can't use")
	case !prefixed && (file == "" || owner != graphdoc.FileID(file)):
		return errors.New("has no prefix, and is not of the fragment's file")
	case IsExternal(n.ID) != (n.Kind == "external") || IsExternal(n.ID) && n.ID != owner:
		return errors.New(`must have both the kind and the ID of a placeholder, or neither`)
	case (n.Kind == "file") != (!prefixed && n.ID == owner):
		return errors.New(`must have both the kind and the ID of a file, or neither`)
	case !isWord(n.Kind, "_") || n.Label == "":
		return errors.New("needs a label, and a kind that is a lowercase word")
	case n.Line < 0 || n.EndLine < n.Line || n.EndLine > maxLine || n.UnresolvedCalls < 0 || n.Community != 0:
		return errors.New("has a number out of range")
	case n.SourceFile != "" && !isPath(n.SourceFile) || strings.Contains(n.Language+n.Visibility, "\x00"):
		return errors.New("has a malformed source_file, language or visibility")
	}
	return nil
}

func checkLink(l *graphdoc.Link, listed map[string]bool) error {
	switch {
	case l.Source == "" || l.Target == "" || isReserved(l.Source) || IsExternal(l.Source) || strings.HasPrefix(l.Target, graphdoc.PackageID("")):
		return errors.New("has an end that a layer can't use")
	case IsExternal(l.Target) && !listed[l.Target]:
		return errors.New("comes without its placeholder")
	case !isWord(l.Relation, "_") || !isConfidence(l.Confidence):
		return errors.New("needs a relation and a confidence")
	case l.Weight < 0 || l.Weight > maxLine || !slices.IsSorted(l.Lines) || len(l.Lines) > 0 && (l.Lines[0] < 1 || l.Lines[len(l.Lines)-1] > maxLine):
		return errors.New("has a weight or lines out of range or order")
	case l.SourceFile != "" && !isPath(l.SourceFile) || strings.Contains(l.Context+l.Rule, "\x00"):
		return errors.New("has a malformed source_file, context or rule")
	}
	return nil
}

// IsExternal reports whether an ID is that of an outside package's placeholder.
func IsExternal(id string) bool { return strings.HasPrefix(id, "external:") }

func isReserved(id string) bool {
	return strings.HasPrefix(id, graphdoc.PackageID("")) || strings.HasPrefix(id, graphdoc.NamePrefix)
}

func isPath(path string) bool {
	return fs.ValidPath(path) && path != "." && !strings.Contains(path, "\x00")
}

func isWord(text, punctuation string) bool {
	return text != "" && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789"+punctuation) == ""
}

func isConfidence(text string) bool {
	return text == graphdoc.Extracted || text == graphdoc.Inferred || text == graphdoc.Ambiguous
}
