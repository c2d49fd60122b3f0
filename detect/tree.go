package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/symlink"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// A Tree is a scan whose pending files have yet to be read. It is for the engine alone,
// which uses it in three steps:
//
//	tree, err := detect.Begin(ctx, options, request, previous) // stats, and reads no source
//	for _, i := range tree.Pending() {                         // on any number of goroutines
//		data, err := tree.Read(i)                              // sets tree.Files[i].Digest
//	}
//	snapshot, changes := tree.Finish()
//
// A digest is always that of the very bytes that Read returned, so a file that
// is edited during a build can't put one version's facts under another's key.
// A digest is carried over only while the file's stat is as it was, and the file
// was old enough, when read, for a later write to have moved its timestamps. So
// paths, classes, digests and skips don't depend on the previous snapshot.
type Tree struct {
	// Files are sorted by path, bytewise. Read updates them in place.
	Files []File
	// Folders lists the folders that were entered, sorted; the root is ".".
	Folders []string
	// LeftOut says why each path was left out, if the request asks. A folder
	// ends in a slash, and stands for all that it holds.
	LeftOut []Note
	// Warnings name what could not be scanned although no rule leaves it out.
	Warnings []Note
	// Inputs lists the files that steer the scan from outside Folders, present or
	// not: git's index, config and ignore files, rules above the root, and the marks
	// of virtual environments, linked worktrees and other output folders. Their paths are absolute.
	Inputs []string

	options  Options
	request  rescan.Request
	classes  *classifier
	previous *Snapshot
	pending  []int
	revisits bool // it comes from Revisit
	scopes   map[string]*rules.Scope
	targets  map[string]string // the file that each symbolic link leads to
	tracked  gitrepo.Memo

	// linked has each path on the way of a symbolic link, and is true of where one ends.
	linked      map[string]bool
	checkouts   map[string]*checkout // by folder
	folderLinks symlink.Folders
	fetched     func() error // the blobs of the pending files
}

// Begin walks the root and stats its files. Those that previous, which may be
// nil, vouches for get their digest from it; the others are [Tree.Pending].
// It is for the engine alone.
func Begin(ctx context.Context, options Options, request rescan.Request, previous *Snapshot) (*Tree, error) {
	if options.MaxSourceBytes <= 0 {
		options.MaxSourceBytes = DefaultMaxSourceBytes
	}
	if request.Now == nil {
		request.Now = time.Now
	}
	if previous == nil {
		previous = &Snapshot{}
	}
	classes, err := newClassifier(&options)
	if err != nil {
		return nil, fmt.Errorf("detect: %w", err)
	}
	t := &Tree{options: options, request: request, classes: classes, previous: previous}
	t.fetched = sync.OnceValue(t.fetchPending)
	if err := t.walk(ctx); err != nil {
		return nil, fmt.Errorf("detect: %w", err)
	}
	if request.Stored != nil {
		t.Nearest(previous)
	} else {
		t.trust(previous.Files)
	}
	return t, nil
}

// trust carries digests over from known, and lists the files that need a read.
func (t *Tree) trust(known []File) {
	for i := range t.Files {
		file := &t.Files[i]
		for len(known) > 0 && known[0].Path < file.Path {
			known = known[1:]
		}
		if len(known) > 0 && t.request.Sparse.Absent(file.Path) != nil && sameBlob(file.stat, known[0].stat) {
			file.stat = known[0].stat // which has the blob's size
		}
		switch {
		case !file.isRead():
		case file.stat.Size > t.options.MaxSourceBytes:
			file.Skip = Oversized
			t.classes.setInterpreter(file, unread)
		case len(known) > 0 && t.vouches(&known[0], file):
			file.Digest, file.trusted = known[0].Digest, true
			t.classes.setInterpreter(file, known[0].interpreter)
		default:
			t.pending = append(t.pending, i)
		}
	}
	t.presumeScripts()
}

// vouches reports whether a file of the previous snapshot spares a read of this one.
func (t *Tree) vouches(known, file *File) bool {
	return known.Path == file.Path && known.trusted && known.stat == file.stat && known.Origin == file.Origin && t.classes.knowsContent(known, file)
}

// Pending returns the indices of the files that have no digest until they are
// read. Some may turn out to be unchanged.
func (t *Tree) Pending() []int { return t.pending }

// Read returns the bytes of Files[i], and sets that entry's Digest and size to
// those of this very read. If the file has vanished, grown past the limit or is
// not permitted, Read sets Skip instead and returns no bytes and no error.
//
// Any supported file may be read, pending or not, so look at its entry again
// afterwards. Calls for different files may run at once.
func (t *Tree) Read(i int) ([]byte, error) {
	file := &t.Files[i]
	data, err := t.read(file, t.contentPath(i))
	if file.mayBeScript && file.Skip == NotSkipped {
		t.classes.setInterpreter(file, t.classes.interpreterOf(file, data))
	} else if file.Skip != Vanished {
		t.classes.setInterpreter(file, unread)
	}
	return data, err
}

// contentPath returns the path of Files[i] or, if that is a link, of its target.
func (t *Tree) contentPath(i int) string { return cmp.Or(t.targets[t.Files[i].Path], t.Files[i].Path) }

func (t *Tree) read(file *File, path string) ([]byte, error) {
	file.Digest, file.Skip, file.trusted = fingerprint.Digest{}, NotSkipped, false
	if blob := t.blobAt(path); blob != nil {
		return t.readBlob(file, blob)
	}
	started := t.request.Now()
	content, err := disk.ReadInside(t.options.Root, path, t.options.MaxSourceBytes)
	switch {
	case err == nil:
		file.stat, file.Digest = content.Stat, fingerprint.Of(content.Data)
		file.trusted = content.Steady && content.Stat.SettledAt(started)
		return content.Data, nil
	case errors.Is(err, disk.ErrTooLarge):
		file.stat, file.Skip = content.Stat, Oversized
	case errors.Is(err, fs.ErrPermission):
		file.Skip = Unreadable
	case disk.IsGone(err):
		file.Skip = Vanished
	default:
		return nil, fmt.Errorf("detect: read %s: %w", file.Path, err)
	}
	return nil, nil
}

// Finish compares the tree, whose pending files must all have been read, with
// the previous snapshot. The new one leaves out files that vanished, so its
// indices may differ from the tree's. After more reads, call Finish again.
func (t *Tree) Finish() (*Snapshot, rescan.Changes) {
	files := t.Files
	// A revisit reads only its pending files, and is finished once, so it can hand its own over.
	if !t.revisits || slices.ContainsFunc(t.pending, func(i int) bool { return files[i].Skip == Vanished }) {
		files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.Skip == Vanished })
	}
	changes := compare(t.previous.Files, files)
	changes.Settled = changes.Settled || t.tracked.Improves(t.previous.tracked)
	if t.previous.FolderLinks != nil { // a snapshot that was made from a manifest has none
		changes.Changed = withMovedLinks(changes.Changed, t.previous.FolderLinks, t.folderLinks)
	}
	return &Snapshot{Files: files, FolderLinks: t.folderLinks, tracked: t.tracked}, changes
}
