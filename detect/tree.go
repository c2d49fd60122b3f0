package detect

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

// A Tree is a scan whose pending files have yet to be read.
type Tree struct {
	// Files are sorted by path, bytewise. Read updates them in place.
	Files []File
	// Folders lists the folders that were entered, sorted; the root is ".".
	Folders []string
	// LeftOut says why each path was left out, if Options.Explain is set. A folder
	// ends in a slash, and stands for all that it holds.
	LeftOut []Note
	// Warnings name what could not be scanned although no rule leaves it out.
	Warnings []Note
	// Inputs lists the files that steer the scan from outside Folders, present or
	// not: git's index and info/exclude, ignore files above the root, and the marks
	// of virtual environments. Their paths are absolute.
	Inputs []string

	options  Options
	classes  *classifier
	previous *Snapshot
	pending  []int
	scopes   map[string]*rules.Scope
	targets  map[string]string // the file that each symbolic link leads to
	tracked  gitrepo.Memo
}

// Scan walks the root and stats its files. Those that previous, which may be
// nil, vouches for get their digest from it; the others are [Tree.Pending].
func Scan(ctx context.Context, options Options, previous *Snapshot) (*Tree, error) {
	if options.MaxSourceBytes <= 0 {
		options.MaxSourceBytes = DefaultMaxSourceBytes
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	if previous == nil {
		previous = &Snapshot{}
	}
	t := &Tree{options: options, classes: newClassifier(options.Languages), previous: previous}
	if err := t.walk(ctx); err != nil {
		return nil, fmt.Errorf("detect: %w", err)
	}
	if options.Stored != nil {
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
		switch {
		case !file.isRead():
		case file.Stat.Size > t.options.MaxSourceBytes:
			file.Skip = Oversized
			t.classes.setInterpreter(file, unread)
		case len(known) > 0 && known[0].Path == file.Path && known[0].trusted && known[0].Stat == file.Stat && t.classes.knowsContent(&known[0]):
			file.Digest, file.trusted = known[0].Digest, true
			t.classes.setInterpreter(file, known[0].interpreter)
		default:
			t.pending = append(t.pending, i)
		}
	}
	t.presumeScripts()
}

// Pending returns the indices of the files that have no digest until they are
// read. Some may turn out to be unchanged.
func (t *Tree) Pending() []int { return t.pending }

// Read returns the bytes of Files[i], and sets that entry's Digest and Stat to
// those of this very read. If the file has vanished, grown past the limit or is
// not permitted, Read sets Skip instead and returns no bytes and no error.
//
// Any supported file may be read, pending or not, so look at its entry again
// afterwards. Calls for different files may run at once.
func (t *Tree) Read(i int) ([]byte, error) {
	file := &t.Files[i]
	data, err := t.read(file)
	if file.mayBeScript && file.Skip == NotSkipped {
		t.classes.setInterpreter(file, interpreterOf(data))
	} else if file.Skip != Vanished {
		t.classes.setInterpreter(file, unread)
	}
	return data, err
}

func (t *Tree) read(file *File) ([]byte, error) {
	path := file.Path
	if target, ok := t.targets[path]; ok {
		path = target
	}
	file.Digest, file.Skip, file.trusted = fingerprint.Digest{}, NotSkipped, false
	if t.options.Stored != nil {
		return t.readBlob(file, path)
	}
	started := t.options.Now()
	content, err := disk.ReadInside(t.options.Root, path, t.options.MaxSourceBytes)
	switch {
	case err == nil:
		file.Stat, file.Digest = content.Stat, fingerprint.Of(content.Data)
		file.trusted = content.Steady && content.Stat.SettledAt(started)
		return content.Data, nil
	case errors.Is(err, disk.ErrTooLarge):
		file.Stat, file.Skip = content.Stat, Oversized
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
func (t *Tree) Finish() (*Snapshot, Changes) {
	files := slices.DeleteFunc(slices.Clone(t.Files), func(f File) bool { return f.Skip == Vanished })
	changes := compare(t.previous.Files, files)
	changes.Settled = changes.Settled || t.tracked.Improves(t.previous.tracked)
	return &Snapshot{Files: files, tracked: t.tracked}, changes
}
