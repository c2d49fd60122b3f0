package engine

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"path/filepath"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/output"
)

// publish stores the new values, and then writes the artifacts.
func (r *run) publish(ctx context.Context) error {
	r.report()
	r.log.begin(StagePublish, 1)
	g := r.model()
	request, err := r.request(g)
	if err != nil {
		return err
	}
	if err := r.store.Commit(); err != nil {
		return err
	}
	request.Before = r.before
	outcome, err := publish.Publish(ctx, request)
	if err != nil {
		return err
	}
	export.RemoveEmptyFolders(&request)
	r.log.step()
	r.next.Layout = outcome.Layout
	for _, change := range outcome.Changes {
		r.log.result.Receipt.Published = true
		r.log.explain(StagePublish, change.Name, change.Cause)
	}
	r.log.count(StagePublish, outcome.Rendered, outcome.Rendered+outcome.Reused)
	return nil
}

func (r *run) model() *model.Graph {
	return &model.Graph{
		Sources: r.layered.Parts, Layers: r.layered.States, Hyperedges: r.layered.Hyperedges, Scanned: r.scanned(),
		Options: r.options.recorded(), Analysis: r.analysis, Blob: r.store.Get,
	}
}

func (r *run) request(g *model.Graph) (publish.Request, error) {
	if !r.options.NoViz && r.viewerIsUsers() {
		return publish.Request{}, fmt.Errorf("%s was not written by Compass; move it away, or use --no-viz", filepath.Join(r.options.Out, graphdoc.ViewerName))
	}
	artifacts, err := output.Artifacts(g)
	if err != nil {
		return publish.Request{}, err
	}
	request := publish.Request{
		Dir:       r.options.Out,
		Artifacts: artifacts,
		Obsolete:  r.obsolete(),
		Previous:  r.previous.Layout,
		Donor:     r.donor,
		Workers:   r.options.MaxWorkers,
	}
	warn := func(message string) { r.log.warn("%s", message) }
	if err := export.AddSidecars(&request, g, warn); err != nil {
		return publish.Request{}, err
	}
	listed := len(request.Artifacts)
	request.Manifest = func(written []publish.Summary) publish.Artifact { return output.Manifest(g, written[:listed]) }
	r.addGitFiles(&request)
	return request, nil
}

// obsolete names the artifacts that the options don't ask for.
func (r *run) obsolete() []string {
	if r.options.NoViz && !r.viewerIsUsers() {
		return []string{graphdoc.ViewerName}
	}
	return nil
}

// viewerIsUsers reports whether the user put a graph.html where builds have left none.
func (r *run) viewerIsUsers() bool {
	if r.previous.Layout.Has(graphdoc.ViewerName) {
		return false
	}
	content, err := disk.Read(filepath.Join(r.options.Out, graphdoc.ViewerName), math.MaxInt32)
	if err != nil || bytes.Contains(content.Data, []byte(`<meta name="generator" content="Compass">`)) {
		return false
	}
	manifest, err := graphdoc.ReadManifest(r.options.Out)
	return err == nil && manifest.Artifacts[graphdoc.ViewerName].Digest == ""
}
