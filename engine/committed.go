package engine

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/engine/internal/extract"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/output"
)

// This file gives the status of a graph.json that came from git, with no manifest to vouch for it.

// compareCommitted builds the graph in memory, and compares the bytes. Digests of the
// sources could not serve, since git may convert their line ends in a checkout.
func (i *inspection) compareCommitted(ctx context.Context) (*Status, error) {
	r := newRun(i.host, i.options, i.cache)
	r.store, r.facts = i.store, i.facts
	r.previous, r.next = new(state.State), &state.State{Extractors: extract.Versions(r.languages, r.options.Languages)}
	status := &Status{Built: true}
	compare := func(context.Context) error {
		r.report()
		g := r.model()
		status.Files, status.Nodes, status.Links = len(g.Scanned), g.Analysis.Nodes, g.Analysis.Links
		artifacts, err := output.Artifacts(g)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(artifacts, func(a publish.Artifact) bool { return a.Name == graphdoc.GraphName })
		wanted, err := summarise(artifacts[at])
		if err != nil {
			return err
		}
		found, err := os.ReadFile(filepath.Join(r.options.Out, graphdoc.GraphName))
		status.Current = fingerprint.Of(found) == wanted.Digest
		return err
	}
	err := r.stages(ctx, step{StageDetect, r.scan}, step{StageExtract, r.extract}, step{StageProject, r.loadProjects},
		step{StageMerge, r.checkLayers}, step{StageResolve, r.resolve}, step{StageMerge, r.mergeLayers},
		step{StageAnalysis, r.analyse}, step{StagePublish, compare})
	if err != nil {
		return nil, err
	}
	if status.Whole = status.Current || i.graphIsWellFormed(); !status.Whole {
		status.Damaged = []string{graphdoc.GraphName}
	} else if !status.Current {
		status.Other = []string{"the committed " + graphdoc.GraphName + " is not that of these sources"}
	}
	return status, nil
}

func (i *inspection) graphIsWellFormed() bool {
	data, err := os.ReadFile(filepath.Join(i.options.Out, graphdoc.GraphName))
	if err == nil {
		_, err = graphdoc.Decode(bytes.NewReader(data))
	}
	return err == nil
}
