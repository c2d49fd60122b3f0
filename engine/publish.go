package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/output"
)

// publish commits the new values while it writes the artifacts, and switches
// those in only if both succeed.
func (r *run) publish(ctx context.Context) error {
	r.report()
	r.log.begin(StagePublish, 1)
	g := r.model()
	request, err := r.request(g)
	if err != nil {
		return err
	}
	commit := sync.OnceValue(r.store.Commit)
	if r.store.Roomy() {
		go func() { _ = commit() }() // the calls below wait for it, and get its error
	} else if err := commit(); err != nil {
		return err
	}
	request.Before = func(operation, path string) (err error) {
		if operation == "rename" {
			err = commit()
		}
		if err == nil && r.before != nil {
			err = r.before(operation, path)
		}
		return err
	}
	finishIndex := r.startIndex(ctx, g)
	outcome, err := publish.Publish(ctx, request)
	finishIndex(outcome)
	if err := cmp.Or(commit(), err); err != nil {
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
	artifacts, err := output.Artifacts(g)
	if err != nil {
		return publish.Request{}, err
	}
	request := publish.Request{
		Dir:       r.options.Out,
		Artifacts: artifacts,
		Obsolete:  r.obsolete(),
		Previous:  r.previous.Layout,
		Workers:   r.options.MaxWorkers,
	}
	if err := export.AddSidecars(&request, g); err != nil {
		return publish.Request{}, err
	}
	listed := len(request.Artifacts)
	request.Manifest = func(written []publish.Summary) publish.Artifact { return output.Manifest(g, written[:listed]) }
	if r.ownsGitignore() {
		request.Artifacts = append(request.Artifacts, gitignore(r.options.CommitOutputs))
	}
	switch {
	case hasUsersGitattributes(r.options.Out):
	case r.options.CommitOutputs:
		request.Artifacts = append(request.Artifacts, publish.Artifact{Name: gitattributesName, Pieces: []publish.Piece{publish.Literal(gitattributes)}})
	default:
		request.Obsolete = append(request.Obsolete, gitattributesName)
	}
	return request, nil
}

// obsolete names the artifacts that the options don't ask for.
func (r *run) obsolete() []string {
	if r.options.NoViz {
		return []string{graphdoc.ViewerName}
	}
	return nil
}

const gitignoreName, gitignoreHeader = ".gitignore", "# Written by Compass.\n"

func gitignore(commitOutputs bool) publish.Artifact {
	rules := "*\n"
	if commitOutputs {
		rules = "/cache/\n*" + disk.DraftSuffix + "\n"
	}
	return publish.Artifact{Name: gitignoreName, Pieces: []publish.Piece{publish.Literal(gitignoreHeader + rules)}}
}

// ownsGitignore is false where the output folder came with the user's own.
func (r *run) ownsGitignore() bool {
	return r.previous.Layout.Has(gitignoreName) || !hasUsersGitignore(r.options.Out)
}

func hasUsersGitignore(out string) bool {
	text, err := os.ReadFile(filepath.Join(out, gitignoreName))
	return !errors.Is(err, fs.ErrNotExist) && !isOurGitignore(text)
}

// gitattributes keeps git from converting line ends, which the manifest would take for damage.
const gitattributesName, gitattributes = ".gitattributes", gitignoreHeader + "* -text\n"

// hasUsersGitattributes is true of ours too, once a user has added to it.
func hasUsersGitattributes(out string) bool {
	text, err := os.ReadFile(filepath.Join(out, gitattributesName))
	return !errors.Is(err, fs.ErrNotExist) && string(detect.Text(text)) != gitattributes
}

// isUsers reports whether a file of the output folder stands in for one that Compass would write.
func isUsers(out, name string) bool {
	return name == gitignoreName && hasUsersGitignore(out) || name == gitattributesName && hasUsersGitattributes(out)
}
