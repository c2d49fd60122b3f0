package semantic

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// A reader says how facts were made. Its fields are the keys of the layer's provenance.
type reader struct {
	Backend string `json:"backend"`
	Model   string `json:"model"`
	Mode    string `json:"mode"`
	Prompt  string `json:"prompt"`
}

func (r reader) provenance() map[string]string {
	return map[string]string{"backend": r.Backend, "model": r.Model, "mode": r.Mode, "prompt": r.Prompt}
}

// profile is the key under which a reader's facts are cached.
func (r reader) profile() string {
	recipe, provenance := fingerprint.For("semantic profile"), r.provenance()
	for _, key := range slices.Sorted(maps.Keys(provenance)) {
		recipe.Text(key, provenance[key])
	}
	return recipe.Key().String()[:16]
}

// stored is a fragment's Data.
type stored struct {
	Profile  string `json:"profile"`
	Reader   reader `json:"reader,omitzero"`
	Content  string `json:"content"` // the digest of the text, or of an image or a recording
	FileType string `json:"file_type"`
	facts
}

// storedIn reads a fragment of a layer. The first release named a reader only in the layer's provenance.
func storedIn(l *graphdoc.Layer, f *graphdoc.LayerFragment) (s stored, ok bool) {
	if json.Unmarshal(f.Data, &s) != nil {
		return s, false
	}
	if s.Reader == (reader{}) {
		s.Reader = reader{l.Provenance["backend"], l.Provenance["model"], l.Provenance["mode"], l.Provenance["prompt"]}
		if s.Reader.profile() != s.Profile {
			s.Reader = reader{"unknown", "unknown", "unknown", "unknown"}
		}
	}
	return s, true
}

// provenanceOf names every reader that the versions have facts from, so that none passes for another's.
func provenanceOf(versions []*version, current reader) map[string]string {
	if len(versions) == 0 {
		return current.provenance()
	}
	values := map[string][]string{}
	for _, v := range versions {
		for key, value := range v.Reader.provenance() {
			if !slices.Contains(values[key], value) {
				values[key] = append(values[key], value)
			}
		}
	}
	provenance := map[string]string{}
	for key, list := range values {
		slices.Sort(list)
		provenance[key] = strings.Join(list, ", ")
	}
	return provenance
}

// Load returns the stored layer, with the part that Split set apart.
func Load(root string) (*graphdoc.Layer, error) {
	l, err := layer.Load(root, Name)
	if err != nil {
		return nil, err
	}
	private, err := layer.Load(root, layer.DriveSemantic)
	if err != nil {
		return nil, err
	}
	if l.Fragments = append(l.Fragments, private.Fragments...); l.Provenance == nil {
		l.Provenance = private.Provenance
	}
	return l, nil
}

// Split returns the layers to save in place of one. What was read in Google
// documents quotes them, so it goes to a layer of its own, which git ignores.
func Split(root string, l *graphdoc.Layer) []*graphdoc.Layer {
	public, private := *l, graphdoc.Layer{Name: layer.DriveSemantic, Provenance: l.Provenance}
	public.Fragments = nil
	for _, f := range l.Fragments {
		if f.Reads == "" {
			public.Fragments = append(public.Fragments, f)
		} else {
			private.Fragments = append(private.Fragments, f)
		}
	}
	if len(private.Fragments) == 0 && !layer.Exists(root, private.Name) {
		return []*graphdoc.Layer{&public}
	}
	return []*graphdoc.Layer{&public, &private}
}

// A cache finds the facts that a run need not pay for.
type cache struct {
	// byFile spares parsing a document. Its key is a fragment's Digest and Reads.
	byFile, byContent map[string]*stored
}

// openCache prefers the layer's facts to the archive's, and the current reader's to those of the former default model.
func (j *Job) openCache() cache {
	c := cache{map[string]*stored{}, map[string]*stored{}}
	former := j.reader
	former.Model = cmp.Or(j.Provider.FormerModel(), former.Model)
	for _, profile := range slices.Compact([]string{former.profile(), j.profile}) {
		maps.Copy(c.byContent, loadArchive(j.tree.Root, profile).Facts)
		for _, f := range j.previous.Fragments {
			if s, ok := storedIn(j.previous, &f); ok && s.Profile == profile {
				c.byFile[f.Digest+f.Reads], c.byContent[s.Content] = &s, &s
			}
		}
	}
	for key, s := range c.byFile {
		c.byFile[key] = cmp.Or(c.byContent[s.Content], s)
	}
	return c
}
