package semantic

import (
	"encoding/json"
	"maps"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// An archive has the facts of one reader that another has replaced in the layer, so that
// going back to a model or a mode is free. It is a file in the layer's private folder.
type archive struct {
	Facts map[string]*stored `json:"facts"` // by content
	// Same has the decisions about ties. Their keys cover the reader.
	Same map[string]bool `json:"same,omitempty"`
}

// loadArchive takes a damaged one for an empty one.
func loadArchive(root, profile string) archive {
	var found archive
	content, err := disk.ReadInside(root, layer.PrivateFolder(Name)+"/"+profile+".json", layer.MaxBytes)
	if err != nil || json.Unmarshal(content.Data, &found) != nil {
		found = archive{}
	}
	a := archive{map[string]*stored{}, map[string]bool{}}
	maps.Copy(a.Facts, found.Facts)
	maps.Copy(a.Same, found.Same)
	return a
}

// archiveOthers keeps what the previous layer has from other readers than this run's.
func (j *Job) archiveOthers() error {
	archives := map[string]archive{}
	for _, f := range j.previous.Fragments {
		s, ok := storedIn(j.previous, &f)
		if !ok || s.Profile == j.profile || !wellFormedProfile().MatchString(s.Profile) {
			continue
		}
		if _, loaded := archives[s.Profile]; !loaded {
			archives[s.Profile] = loadArchive(j.tree.Root, s.Profile)
			maps.Copy(archives[s.Profile].Same, decisionsIn(j.previous.Data))
		}
		archives[s.Profile].Facts[s.Content] = &s
	}
	if len(archives) == 0 {
		return nil
	}
	files := map[string][]byte{}
	for profile, a := range archives {
		files[profile+".json"] = []byte(toJSON(a))
	}
	return layer.WritePrivate(j.tree.Root, Name, files)
}

// wellFormedProfile keeps a layer, which a clone can bring, from choosing the path of an archive.
var wellFormedProfile = lazy.Regexp(`^[0-9a-f]{16}$`)
