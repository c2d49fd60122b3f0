package detect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// A walker takes the rules down the folders on disk, several at a time.
type walker struct {
	tree  *Tree
	root  string // absolute, and free of links
	ctx   context.Context
	group *errgroup.Group
	found atomic.Int64 // the files so far

	mutex    sync.Mutex // guards what follows, and the tree's notes and inputs
	trackers map[string]*gitrepo.Tracker
	links    map[string]foundLink
}

// A folder is what one visit found. Its files and folders are each in path order.
type folder struct {
	prefix   string // the slash path from the root, with a final slash; "" for the root
	scope    rules.Scope
	checkout *checkout
	entered  bool
	files    []File
	folders  []*folder
}

func (t *Tree) walk(ctx context.Context) error {
	w := &walker{
		tree: t, ctx: ctx,
		trackers: map[string]*gitrepo.Tracker{}, links: map[string]foundLink{},
	}
	var err error
	if t.request.Stored != nil {
		err = w.walkStored(t.request.Stored, func(*gitsource.Entry) bool { return true })
	} else {
		err = w.walkDisk()
	}
	if err != nil {
		return err
	}
	w.followLinks()
	if err := checkCount(len(t.Files)); err != nil {
		return err
	}
	w.keepTracked()
	slices.Sort(t.Folders)
	slices.Sort(t.Inputs)
	t.Inputs = slices.Compact(t.Inputs)
	for _, notes := range [][]Note{t.LeftOut, t.Warnings} {
		slices.SortFunc(notes, func(a, b Note) int { return strings.Compare(a.Path, b.Path) })
	}
	return nil
}

func (w *walker) walkDisk() error {
	t := w.tree
	root, err := w.approachRoot()
	if err != nil {
		return err
	}
	t.options.Root = w.root
	outer := w.ctx
	w.group, w.ctx = errgroup.WithContext(outer)
	w.group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	w.group.Go(func() error { return w.visit(root) })
	if err := w.group.Wait(); err != nil {
		return err
	}

	t.Files, t.scopes = make([]File, 0, root.count()), map[string]*rules.Scope{}
	t.checkouts = map[string]*checkout{}
	t.gather(root)
	if t.request.Sparse == nil {
		return nil
	}
	w.ctx = outer // the group's has ended
	return w.walkAbsent(t.request.Sparse)
}

func (w *walker) visit(f *folder) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if err := w.list(f); err != nil {
		return err
	}
	for _, inner := range f.folders {
		if !w.group.TryGo(func() error { return w.visit(inner) }) {
			if err := w.visit(inner); err != nil {
				return err
			}
		}
	}
	return nil
}

// list fills in f. It closes the folder before any below is opened, so depth
// costs no descriptors.
func (w *walker) list(f *folder) error {
	handle, err := disk.OpenFolder(w.onDisk(f.prefix))
	var entries []fs.DirEntry
	if err == nil {
		defer func() { _ = handle.Close() }()
		entries, err = handle.ReadDir(-1)
	}
	if err != nil {
		return w.tolerate(f.prefix, err)
	}
	if f.entered, err = w.enter(f, entries); !f.entered {
		return err
	}

	f.files = make([]File, 0, len(entries))
	for _, entry := range entries {
		path := f.prefix + entry.Name()
		if entry.IsDir() {
			if scope, verdict := f.scope.Folder(path); w.admits(path+"/", verdict) {
				f.folders = append(f.folders, &folder{prefix: path + "/", scope: scope, checkout: f.checkout})
			}
		} else if w.admits(path, f.scope.File(path)) {
			if err := w.addFile(f, handle, path, entry); err != nil {
				return err
			}
		}
	}
	sortByPath(f.files)
	slices.SortFunc(f.folders, func(a, b *folder) int { return strings.Compare(a.prefix, b.prefix) })
	return checkCount(int(w.found.Add(int64(len(f.files)))))
}

// maxFiles stops the scan of a whole disk, and is well under what the resolver can number.
// It is a variable for the sake of tests.
var maxFiles = 2_000_000

func checkCount(files int) error {
	if files > maxFiles {
		return fmt.Errorf("the root holds more than %d files; leave some out with --exclude or a .compassignore", maxFiles)
	}
	return nil
}

func (w *walker) admits(path string, verdict rules.Verdict) bool {
	if verdict.LeftOut() {
		if w.tree.request.Explain {
			w.leaveOut(path, verdict.String())
		}
		return false
	}
	if !utf8.ValidString(path) { // JSON could not hold it
		w.warn(strings.ToValidUTF8(path, "\uFFFD"), "not scanned: the name is not valid UTF-8")
		return false
	}
	return true
}

func (w *walker) addFile(f *folder, handle disk.Folder, path string, entry fs.DirEntry) error {
	if entry.Type() == fs.ModeSymlink {
		return w.addLink(&f.scope, path, os.Readlink)
	}
	if f.checkout.isPlainLink(path) {
		return w.addLink(&f.scope, path, readPlainLink)
	}
	if !entry.Type().IsRegular() {
		w.leaveOut(path, disk.ErrNotRegular.Error())
		return nil
	}
	file := w.tree.classes.classify(&f.scope, path)
	if file.isRead() {
		var err error
		if file.stat, err = handle.StatFile(entry.Name()); err != nil {
			return w.tolerate(path, err)
		}
	}
	f.files = append(f.files, file)
	return nil
}

// tolerate returns the failures that must stop a scan. A path that has vanished,
// or that this user can never open, costs only itself.
func (w *walker) tolerate(path string, err error) error {
	var pathError *fs.PathError
	if errors.As(err, &pathError) {
		err = pathError.Err
	}
	switch {
	case path == "":
		return fmt.Errorf("scan %s: %w", w.root, err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENAMETOOLONG):
		w.warn(path, "not scanned: "+err.Error())
	case !disk.IsGone(err):
		return fmt.Errorf("scan %s: %w", path, err)
	}
	return nil
}

func (w *walker) onDisk(path string) string { return filepath.Join(w.root, filepath.FromSlash(path)) }

func (w *walker) leaveOut(path, reason string) {
	if w.tree.request.Explain {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.tree.LeftOut = append(w.tree.LeftOut, Note{path, reason})
	}
}

func (w *walker) warn(path, message string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.tree.Warnings = append(w.tree.Warnings, Note{path, message})
}

func (f *folder) count() int {
	count := len(f.files)
	for _, inner := range f.folders {
		count += inner.count()
	}
	return count
}

// gather appends the files below f. Interleaving each folder's files with its
// folders gives path order without a sort of the whole.
func (t *Tree) gather(f *folder) {
	if !f.entered {
		return
	}
	scope, files := f.scope, f.files
	path := cmp.Or(strings.TrimSuffix(f.prefix, "/"), ".")
	t.Folders, t.scopes[path] = append(t.Folders, path), &scope
	t.checkouts[path] = f.checkout
	for _, inner := range f.folders {
		before, _ := find(files, inner.prefix)
		t.Files, files = append(t.Files, files[:before]...), files[before:]
		t.gather(inner)
	}
	t.Files = append(t.Files, files...)
}

func sortByPath(files []File) {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}
