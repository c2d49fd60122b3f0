package viewer

import (
	"encoding/json"

	"github.com/compass-graph/compass/internal/graph/model"
)

// An overview is what the first screen needs, so that it decodes no chunk.
type overview struct {
	Nodes       int         `json:"nodes"`
	Links       int         `json:"links"`
	Communities []community `json:"communities"`
	Hubs        []hub       `json:"hubs"`
}

type community struct {
	ID        uint32   `json:"id"`
	Label     string   `json:"label"`
	Nodes     int      `json:"nodes"`
	CoreNodes int      `json:"coreNodes"`
	Files     int      `json:"files"`
	Cohesion  int      `json:"cohesion"`
	KeyFiles  []string `json:"keyFiles"`
	// Uses holds triples: a community's place in the list, links, and core links.
	Uses []int `json:"uses"`
}

type hub struct {
	ID    string `json:"id"`
	Files int    `json:"files"`
}

func appendOverview(dst []byte, g *model.Graph) ([]byte, error) {
	a := g.Analysis
	o := overview{Nodes: a.Nodes - a.NodesApart, Links: a.Links - a.LinksApart, Communities: make([]community, len(a.Communities)), Hubs: make([]hub, len(a.Hubs))}
	place := make(map[uint32]int, len(a.Communities))
	for i := range a.Communities {
		place[a.Communities[i].ID] = i
	}
	for i := range a.Communities {
		from := &a.Communities[i]
		c := community{
			ID: from.ID, Label: from.Label, Nodes: from.Nodes, CoreNodes: from.CoreNodes, Files: from.Files, Cohesion: from.Cohesion,
			KeyFiles: make([]string, len(from.KeyFiles)), Uses: make([]int, 0, 3*len(from.Uses)),
		}
		for j, file := range from.KeyFiles {
			c.KeyFiles[j] = g.Sources[file].ID()
		}
		for _, use := range from.Uses {
			c.Uses = append(c.Uses, place[use.Community], use.Links, use.CoreLinks)
		}
		o.Communities[i] = c
	}
	for i, h := range a.Hubs {
		o.Hubs[i] = hub{h.ID, h.Files}
	}
	data, err := json.Marshal(o) // which escapes every "<"
	if err != nil {
		return nil, err
	}
	dst = append(dst, `<script type="application/json" id="overview">`...)
	return append(append(dst, data...), "</script>\n<div id=\"chunks\" hidden>\n"...), nil
}
