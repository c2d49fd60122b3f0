package semantic

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/document"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// The rules of this layer's links.
const (
	modelRule = "model"
	nameRule  = "unique-name"
)

// sightings finds a version's concepts by name. It leaves out a name that two kinds share.
func (v *version) sightings() map[string]sighting {
	byName, contested := map[string]sighting{}, map[string]bool{}
	for _, c := range v.Concepts {
		s := sightingOf(v, c)
		if other, known := byName[s.slug]; known && other != s {
			contested[s.slug] = true
		}
		byName[s.slug] = s
	}
	for slug := range contested {
		delete(byName, slug)
	}
	return byName
}

// fragment makes the records of a version.
func (v *version) fragment(ids map[sighting]string) graphdoc.LayerFragment {
	f, file, byName := v.bound, graphdoc.FileID(v.bound.File), v.sightings()
	f.Data, f.Nodes = json.RawMessage(toJSON(v.stored)), []graphdoc.Node{layer.FileNode(f.File, v.FileType)}
	lineOf := func(e evidence) int {
		if !document.IsPlain(f.File) {
			return 0
		}
		return max(e.Line, 0)
	}
	connect := func(source, relation, target, rule string, e evidence) {
		l := graphdoc.Link{Source: source, Relation: relation, Target: target, Confidence: graphdoc.Inferred, Rule: rule}
		if line := lineOf(e); line > 0 {
			l.Lines = []int{line}
		}
		if source != "" && target != "" && source != target {
			f.Links = append(f.Links, l)
		}
	}
	end := func(name, sort string) (id, rule string) {
		if sort == "code" {
			return graphdoc.NamePrefix + name, nameRule
		}
		return ids[byName[layer.Slug(name)]], modelRule
	}
	listed := map[string]int{}
	for _, c := range v.Concepts {
		id := ids[sightingOf(v, c)]
		if listed[id]++; listed[id] == 1 {
			f.Nodes = append(f.Nodes, graphdoc.Node{
				ID: id, Label: c.Name, Name: c.Name, Kind: "concept", FileType: "concept", SourceFile: f.File,
				Line: lineOf(c.evidence), EndLine: lineOf(c.evidence), Signature: c.Kind, Doc: c.Description,
			})
		}
		connect(file, "describes", id, modelRule, c.evidence)
	}
	for _, l := range v.Links {
		source := file
		if l.Source != "" {
			source, _ = end(l.Source, "concept")
		}
		target, rule := end(l.Target, l.TargetType)
		connect(source, l.Relation, target, rule, l.evidence)
	}
	for _, g := range v.Groups {
		h := graphdoc.Hyperedge{ID: "group:" + file + "#" + layer.Slug(g.Label), Label: g.Label, Relation: g.Relation, Confidence: graphdoc.Inferred}
		for _, m := range g.Members {
			if id, _ := end(m.Name, m.Type); id != "" && !slices.Contains(h.Nodes, id) {
				h.Nodes = append(h.Nodes, id)
			}
		}
		if listed[h.ID]++; listed[h.ID] > 1 {
			h.ID += fmt.Sprintf("~%d", listed[h.ID])
		}
		if len(h.Nodes) >= 3 {
			f.Hyperedges = append(f.Hyperedges, h)
		}
	}
	return f
}
