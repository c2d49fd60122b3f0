package mcp

import (
	"context"
	"io"

	"github.com/compass-graph/compass/cmd/compass/internal/change/diff"
	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/graphdoc"
)

type diffArguments struct {
	From   string `json:"from,omitempty" jsonschema:"the earlier git revision; by default HEAD"`
	To     string `json:"to,omitempty" jsonschema:"the later git revision; by default the working tree"`
	Staged bool   `json:"staged,omitempty" jsonschema:"compare with what is staged, and not the working tree"`
	limited
}

func (s *server) addTools() {
	addTool(s, "overview", "Orient yourself in the repository: its size, main parts, hubs and cycles.", inTurn(s, s.overview))
	s.addQueries()
	addTool(s, "diff", "List the symbols and links that differ between two git trees, and the callers affected. "+
		"By default, what is not yet committed.", inTurn(s, s.diff))
	addTool(s, "status", "Say whether the published files, such as graph.json, are current and whole, and which files changed since. "+
		"The queries don't need them, and are always current.", inTurn(s, s.status))
	addTool(s, "api", "Show a library's public API as its consumers see it: modules, types, signatures and docs.", inTurn(s, s.api))
}

func (s *server) overview(ctx context.Context, _ limited) ([]string, error) {
	if err := s.update(ctx); err != nil {
		return nil, err
	}
	manifest, err := graphdoc.ReadManifest(s.Workspace.Out)
	if err != nil {
		return nil, err
	}
	file, err := manifest.Open(s.Workspace.Out, graphdoc.ReportName)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	report, err := io.ReadAll(file)
	return []string{string(report)}, err
}

func (s *server) diff(ctx context.Context, a diffArguments) ([]string, error) {
	options, err := s.Workspace.Options()
	if err != nil {
		return nil, err
	}
	options.Notice = s.Notice
	report, err := diff.Run(ctx, options, diff.Sides{From: a.From, To: a.To, Staged: a.Staged})
	if err != nil {
		return nil, err
	}
	s.warn(report.Warnings)
	return report.Text(a.or(query.DefaultLimit)), nil
}

func (s *server) status(ctx context.Context, a limited) ([]string, error) {
	status, err := s.Workspace.Status(ctx, s.Notice)
	if err == nil && !status.Built {
		if err = s.update(ctx); err == nil {
			status, err = s.Workspace.Status(ctx, s.Notice)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.Workspace.StatusLines(status, a.or(query.DefaultLimit)), nil
}
