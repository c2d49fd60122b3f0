package layer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
)

// Those who can read a repository may have no right to the Google documents that it points to.
// So all that comes from such a document is stored where git does not look.
const (
	// Drive is the layer of their titles and headings.
	Drive = "google-workspace"
	// DriveSemantic is the part of the layer Semantic that a model read in them.
	DriveSemantic = Drive + "-" + Semantic
	// Semantic is the layer of what a model read.
	Semantic = "semantic"

	ignoreFile = Folder + "/.gitignore"
	ignoreRule = "/" + Drive + "*" + suffix
)

func isPrivate(name string) bool { return strings.HasPrefix(name, Drive) }

// ignoreText returns the folder's ignore file with the rule for private layers, and with the user's own rules.
func ignoreText(root string) ([]byte, error) {
	content, err := disk.ReadInside(root, ignoreFile, 1<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", ignoreFile, err)
	}
	text := detect.Text(content.Data)
	if slices.Contains(strings.Fields(string(text)), ignoreRule) {
		return text, nil
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return append(text, "# These quote Google documents, which the repository's readers may have no right to see.\n"+ignoreRule+"\n"...), nil
}

// PrivateFolder is where a layer's source keeps what no build reads and git must not see.
func PrivateFolder(name string) string { return ".compass/private/" + name }

// WritePrivate replaces files in a layer's PrivateFolder, by their names.
func WritePrivate(root, name string, files map[string][]byte) error {
	all := map[string][]byte{PrivateFolder(name) + "/.gitignore": []byte("*\n")}
	for file, data := range files {
		all[PrivateFolder(name)+"/"+file] = data
	}
	return WriteFiles(root, all)
}

// IsExposed reports whether a layer holds the text of a Google document, or quotes
// from it where git can see them. The first release stored both so.
func IsExposed(l *graphdoc.Layer) bool {
	return (l.Name == Drive || l.Name == Semantic) && slices.ContainsFunc(l.Fragments, func(f graphdoc.LayerFragment) bool {
		if l.Name == Semantic {
			return f.Reads != ""
		}
		var data struct{ Text *string }
		return json.Unmarshal(f.Data, &data) == nil && data.Text != nil
	})
}
