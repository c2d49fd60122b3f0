package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/internal/base/disk"
)

// A Request is one generation of a published set. The caller must be the only
// writer of Dir.
type Request struct {
	Dir       string
	Artifacts []Artifact
	// Manifest, if set, returns the artifact that describes the others, in their order. It
	// is switched last.
	Manifest func([]Summary) Artifact
	// Obsolete names files to remove once the new set is in place.
	Obsolete []string
	Previous Layout
	Donor    Donor
	Workers  int
	// Before, if set, is called ahead of each "create", "write", "sync", "rename"
	// and "remove", perhaps concurrently. An error from it is that operation's.
	Before func(operation, path string) error
}

// A Donor is another folder's published set. An artifact that has no earlier version copies pieces from it.
type Donor struct {
	Dir    string
	Layout Layout
}

// find returns the donor's file of a name and its path, unless it has been touched since it was published.
func (d *Donor) find(name string) (*file, string) {
	f, path := d.Layout.find(name), filepath.Join(d.Dir, name)
	if f != nil {
		if now, err := disk.Stamp(path); err == nil && now == f.stamp {
			return f, path
		}
	}
	return nil, ""
}

// An Outcome says what was published.
type Outcome struct {
	Layout Layout
	// Changes lists the files that were replaced or removed.
	Changes []Change
	// Rendered and Reused count pieces.
	Rendered, Reused int
}

// A Change says why a file was replaced or removed.
type Change struct{ Name, Cause string }

// Publish writes every new file beside the old one, syncs them, and only then
// renames them. A file whose bytes are right already is left alone. On an error
// each file is whole, and no temporary file remains. A failure of the disk is an
// *fs.PathError that names the artifact.
func Publish(ctx context.Context, request Request) (*Outcome, error) {
	p := publisher{Request: request, slots: make(chan struct{}, max(request.Workers, 1))}
	drafts := make([]draft, len(p.Artifacts))
	if p.Manifest != nil {
		drafts = append(drafts, draft{})
	}
	defer func() {
		for i := range drafts {
			drafts[i].discard()
		}
	}()

	if err := cmp.Or(p.prepareAll(ctx, drafts), p.syncs.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	return p.switchOver(drafts)
}

func (p *publisher) prepareAll(ctx context.Context, drafts []draft) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(16) // a set may have thousands of files, and each holds descriptors and buffers
	for i, artifact := range p.Artifacts {
		group.Go(func() error { return p.prepare(groupCtx, artifact, &drafts[i]) })
	}
	if err := group.Wait(); err != nil || p.Manifest == nil {
		return err
	}
	summaries := make([]Summary, len(p.Artifacts))
	for i := range summaries {
		summaries[i] = drafts[i].Summary
	}
	return p.prepare(ctx, p.Manifest(summaries), &drafts[len(summaries)])
}

type publisher struct {
	Request
	slots chan struct{} // one for each piece that may be rendered at once
	syncs errgroup.Group
}

// A draft is an artifact that is ready to be switched in.
type draft struct {
	file
	temporary *disk.Draft // nil where the published file is right already
	cause     string
	rendered  int
}

func (d *draft) discard() {
	if d.temporary != nil {
		d.temporary.Discard()
		d.temporary = nil
	}
}

// switchOver does not sync the folder: a rename that a power cut undoes leaves a
// whole file, which the next run replaces.
func (p *publisher) switchOver(drafts []draft) (*Outcome, error) {
	outcome := new(Outcome)
	for i := range drafts {
		d := &drafts[i]
		if d.temporary != nil {
			path := filepath.Join(p.Dir, d.Name)
			release := hold(path)
			err := p.do("rename", path, d.temporary.Commit)
			release()
			if err != nil {
				return nil, err
			}
			d.temporary = nil
			d.stamp, _ = disk.Stamp(path) // without one, the next run reads the file
			outcome.Changes = append(outcome.Changes, Change{d.Name, d.cause})
		}
		outcome.Layout.files = append(outcome.Layout.files, d.file)
		outcome.Rendered += d.rendered
		outcome.Reused += len(d.pieces) - d.rendered
	}
	for _, name := range p.Obsolete {
		path := filepath.Join(p.Dir, name)
		if _, err := disk.Stamp(path); err != nil {
			continue
		}
		if err := p.do("remove", path, func() error { return os.Remove(path) }); err != nil {
			return nil, err
		}
		outcome.Changes = append(outcome.Changes, Change{name, "no longer asked for"})
	}
	return outcome, nil
}

// do runs one operation on the disk. Its error names the artifact rather than
// the temporary file.
func (p *publisher) do(operation, path string, run func() error) (err error) {
	if p.Before != nil {
		err = p.Before(operation, path)
	}
	if err == nil {
		err = run()
	}
	return disk.Blame(operation, path, err)
}
