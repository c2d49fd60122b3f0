package drive

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// A document's text is not in the layer. It lies in the layer's private folder, in a
// file that is named by its digest, which is what the document's fragment Yields.

const maxText = 8 << 20

// Text returns the exported text of a fragment of this layer, if this machine has it.
func Text(root string, f *graphdoc.LayerFragment) (text string, found bool) {
	var released struct{ Text *string } // the first release kept it in the fragment
	if json.Unmarshal(f.Data, &released) == nil && released.Text != nil {
		return *released.Text, true
	}
	content, err := disk.ReadInside(root, layer.PrivateFolder(Name)+"/"+f.Yields, maxText)
	if err != nil || digestOf(string(content.Data)) != f.Yields { // a layer could name any file
		return "", false
	}
	return string(content.Data), true
}

func digestOf(text string) string { return fingerprint.Of([]byte(text)).String() }

func keepText(root, text string) error {
	return layer.WritePrivate(root, Name, map[string][]byte{digestOf(text): []byte(text)})
}

// Migrate moves the documents' text out of a layer that the first release stored. The caller saves the layer.
func Migrate(root string, l *graphdoc.Layer) error {
	for i := range l.Fragments {
		f := &l.Fragments[i]
		var e export
		text, found := Text(root, f)
		if !found || json.Unmarshal(f.Data, &e) != nil {
			continue
		}
		if err := keepText(root, text); err != nil {
			return err
		}
		e.text = text
		*f = describe(graphdoc.LayerFragment{File: f.File, Digest: f.Digest}, e)
	}
	return nil
}

// Tidy deletes the texts that a saved layer no longer stands for.
func Tidy(root string, l *graphdoc.Layer) error {
	entries, err := os.ReadDir(filepath.Join(root, layer.PrivateFolder(Name)))
	if disk.IsGone(err) {
		return nil
	} else if err != nil {
		return err
	}
	var unused []string
	for _, entry := range entries {
		used := slices.ContainsFunc(l.Fragments, func(f graphdoc.LayerFragment) bool { return f.Yields == entry.Name() })
		if !used && len(entry.Name()) == len(digestOf("")) {
			unused = append(unused, layer.PrivateFolder(Name)+"/"+entry.Name())
		}
	}
	return layer.RemoveFiles(root, unused...)
}
