package engine

import (
	"context"
	"path/filepath"
	"time"

	"github.com/compass-graph/compass/engine/internal/overlay"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/graph/model"
)

// encodeLayers checks the layers that the options give.
func encodeLayers(layers []graphdoc.Layer) (map[string][]byte, error) {
	texts := map[string][]byte{}
	for i := range layers {
		l := &layers[i]
		if texts[l.Name] != nil {
			return nil, invalid("two layers have the name %q", l.Name)
		}
		var err error
		if texts[l.Name], err = layer.Encode(l); err != nil {
			return nil, invalid("layer %q: %v", l.Name, err)
		}
	}
	return texts, nil
}

// checkLayers looks for a change in the layers, and in the files that only they care about.
func (r *run) checkLayers(context.Context) error {
	given, err := encodeLayers(r.options.Layers)
	if err != nil {
		return err
	}
	tree := overlay.Tree{
		Root: r.options.Root, Stored: r.stored, Snapshot: r.next.Snapshot, MaxBytes: r.options.MaxSourceBytes, Given: given, Now: r.now,
	}
	if tree.Now == nil {
		tree.Now = time.Now
	}
	if r.overlay, err = overlay.Open(tree, r.previous.Layers); err != nil {
		return err
	}
	for path, cause := range r.overlay.Changes {
		r.invalidate(StageMerge, path, cause)
	}
	r.next.Layers, r.unsettled = r.overlay.Next, r.unsettled || r.overlay.Restamped
	return nil
}

func (r *run) mergeLayers(ctx context.Context) (err error) {
	sources := sized(&r.lists.merged, len(r.sources))
	for i, s := range r.sources {
		sources[i] = model.Source{Path: s.Path, Language: s.language.Name, Fragment: s.Fragment, Topology: s.Topology, Calls: s.Calls}
	}
	if r.layered, err = r.overlay.Merge(ctx, sources, r.store); err != nil {
		return err
	}
	r.next.Layers = r.overlay.Next
	for _, id := range r.layered.Merged {
		r.log.explain(StageMerge, id, "its records in the layers, or what they lead to, changed")
	}
	return nil
}

// layerDiagnostics tells of each layer whose records are not all in the graph, or may be out of date.
func layerDiagnostics(reports []overlay.Report) (list []Diagnostic) {
	for _, report := range reports {
		path := layer.Path(report.Name)
		if layer.NeedsAttention(&report.LayerState) {
			verdict := report.State
			if verdict == graphdoc.LayerDamaged {
				verdict = "left out"
			}
			list = append(list, Diagnostic{Path: path, Message: "the layer is " + verdict + ": " + layer.Explain(report.Name, &report.LayerState)})
		}
		if report.Exposed {
			list = append(list, Diagnostic{Path: path, Message: "it holds text of Google documents; `compass extract` moves that out of git's sight"})
		}
	}
	return list
}

// layerStates returns them as a [Status] has them.
func layerStates(reports []overlay.Report) map[string]graphdoc.LayerState {
	if len(reports) == 0 {
		return nil
	}
	states := map[string]graphdoc.LayerState{}
	for _, report := range reports {
		states[report.Name] = report.LayerState
	}
	return states
}

// layerFolder ends in a separator, so that a watch notices a file that comes or goes.
func layerFolder(root string) string {
	return filepath.Join(root, layer.Folder) + string(filepath.Separator)
}
