package detect

// This file scans the index or a commit. Every file there is tracked, so git's
// ignore rules leave none out. A blob's ID takes the place of a file's stat.

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// blobStat spreads the start of an ID over a stat. The size comes with the first read.
func blobStat(id string) disk.Stat {
	var raw [32]byte
	_, _ = hex.Decode(raw[:], []byte(id)) // git wrote it
	word := binary.BigEndian.Uint64
	return disk.Stat{Modified: int64(word(raw[:])), Changed: int64(word(raw[8:])), Inode: word(raw[16:])}
}

func sameBlob(a, b disk.Stat) bool {
	a.Size = b.Size
	return a == b
}

// walkStored adds the files of a git tree that are wanted, in path order.
func (w *walker) walkStored(stored *gitsource.Tree, wanted func(*gitsource.Entry) bool) error {
	settings, err := w.settings()
	if err != nil {
		return err
	}
	s := storedWalker{w, stored, wanted}
	if err := s.fetchRules(); err != nil {
		return err
	}
	settings.Lead = stored.Lead
	scope, reached := rules.Top(settings), ""
	for name := range strings.SplitAfterSeq(stored.Lead, "/") {
		if name == "" {
			break
		}
		if err := s.addRules(&scope, reached); err != nil {
			return err
		}
		reached += name
		scope = scope.Approach(strings.TrimSuffix(reached, "/"))
	}
	for _, submodule := range stored.Unavailable {
		if inside, ok := strings.CutPrefix(submodule, stored.Lead); ok {
			w.warn(inside, "not scanned: the submodule lacks the commit; `git submodule update` fetches it")
		}
	}
	w.tree.Files = slices.Grow(w.tree.Files, len(stored.Below(stored.Lead)))
	return s.visit(stored.Lead, scope)
}

// walkAbsent adds to the files on disk those that a sparse checkout leaves out.
func (w *walker) walkAbsent(index *gitsource.Tree) error {
	err := w.walkStored(index, func(entry *gitsource.Entry) bool { return entry.IsAbsent })
	sortByPath(w.tree.Files)
	return err
}

type storedWalker struct {
	*walker
	stored *gitsource.Tree
	wanted func(*gitsource.Entry) bool
}

// storedRuleFiles are the ruleFileNames that count where every file is tracked.
var storedRuleFiles = [...]string{rules.CompassignoreName, rules.AttributesName}

// fetchRules has a partial clone fetch at once the blobs that the walk itself reads.
func (w storedWalker) fetchRules() error {
	var needed []*gitsource.Entry
	for i := range w.stored.Entries {
		if entry := &w.stored.Entries[i]; entry.IsLink || slices.Contains(storedRuleFiles[:], path.Base(entry.Path)) {
			needed = append(needed, entry)
		}
	}
	return gitsource.Fetch(needed)
}

// fetchPending does the same for the files that are about to be read.
func (t *Tree) fetchPending() error {
	var needed []*gitsource.Entry
	for _, i := range t.pending {
		if blob := t.blobAt(t.contentPath(i)); blob != nil {
			needed = append(needed, blob)
		}
	}
	return gitsource.Fetch(needed)
}

func (w storedWalker) addRules(scope *rules.Scope, prefix string) error {
	if slices.Contains(w.stored.Submodules, strings.TrimSuffix(prefix, "/")) {
		scope.StartRepository(nil, false)
	}
	for _, role := range storedRuleFiles {
		entry := w.stored.At(prefix + role)
		if entry == nil || entry.IsLink {
			continue
		}
		data, size, err := entry.Read(maxIgnoreBytes)
		if err != nil {
			return err
		}
		if size > maxIgnoreBytes {
			return fmt.Errorf("read %s: file is too large", entry.Path)
		}
		addRules(scope, role, strings.TrimPrefix(entry.Path, w.stored.Lead), data)
	}
	return nil
}

// visit adds the files below a folder, which is given from the top, in path order.
func (w storedWalker) visit(prefix string, scope rules.Scope) error {
	stored := w.stored
	if prefix != stored.Lead && stored.At(prefix+rules.VirtualEnvName) != nil {
		w.leaveOut(prefix[len(stored.Lead):], "a Python virtual environment")
		return nil
	}
	if prefix != stored.Lead && rules.IsOutputFolder(func(name string) bool { return stored.At(prefix+name) != nil }) {
		w.leaveOut(prefix[len(stored.Lead):], rules.Generated)
		return nil
	}
	err := w.addRules(&scope, prefix)
	for entries := stored.Below(prefix); len(entries) > 0 && err == nil; {
		entry := &entries[0]
		slash := strings.IndexByte(entry.Path[len(prefix):], '/')
		if slash < 0 {
			if name := entry.Path[len(stored.Lead):]; w.wanted(entry) && w.admits(name, scope.File(name)) {
				err = w.addBlob(&scope, name, entry)
			}
			entries = entries[1:]
			continue
		}
		inner := entry.Path[:len(prefix)+slash+1]
		name := inner[len(stored.Lead):]
		if innerScope, verdict := scope.Folder(name[:len(name)-1]); w.admits(name, verdict) {
			err = w.visit(inner, innerScope)
		}
		entries = entries[len(stored.Below(inner)):]
	}
	return cmp.Or(err, w.ctx.Err())
}

func (w *walker) addBlob(scope *rules.Scope, name string, entry *gitsource.Entry) error {
	if entry.IsLink {
		target, _, err := entry.Read(gitsource.MaxLinkBytes)
		w.noteLink(scope, name, string(target))
		return err
	}
	file := w.tree.classes.classify(scope, name)
	if file.isRead() {
		file.stat = blobStat(entry.ID)
	}
	w.tree.Files = append(w.tree.Files, file)
	return nil
}

// blobAt returns the blob that a scanned file is read from, or nil if that is on disk.
func (t *Tree) blobAt(name string) *gitsource.Entry {
	if stored := t.request.Stored; stored != nil {
		return stored.At(stored.Lead + name)
	}
	return t.request.Sparse.Absent(name)
}

func (t *Tree) readBlob(file *File, blob *gitsource.Entry) ([]byte, error) {
	if err := t.fetched(); err != nil {
		return nil, err
	}
	data, size, err := blob.Read(t.options.MaxSourceBytes)
	if err != nil {
		return nil, err
	}
	file.stat.Size, file.trusted = size, true
	if size > t.options.MaxSourceBytes {
		file.Skip = Oversized
	} else {
		file.Digest = fingerprint.Of(data)
	}
	return data, nil
}

// Nearest serves the scan of a stored tree. It takes from the snapshots the
// digests of the blobs that they know, makes the one that differs in the fewest
// files the previous snapshot, and returns its index; the first wins a tie.
// The files that differ from it are then [Tree.Pending].
//
// A snapshot of the working tree knows no blobs, so it can only prove near once
// the pending files have been read.
func (t *Tree) Nearest(snapshots ...*Snapshot) (nearest int) {
	for _, snapshot := range snapshots {
		t.eachBeside(snapshot, func(_ int, file, known *File) {
			if file.trusted || known == nil || !known.trusted || !sameBlob(file.stat, known.stat) {
				return
			}
			if known.stat.Size > t.options.MaxSourceBytes {
				file.stat, file.Skip, file.trusted = known.stat, Oversized, true
				t.classes.setInterpreter(file, unread)
			} else if known.Skip == NotSkipped && t.classes.knowsContent(known, file) {
				file.stat, file.Digest, file.trusted = known.stat, known.Digest, true
				t.classes.setInterpreter(file, known.interpreter)
			}
		})
	}
	least := math.MaxInt
	for at, snapshot := range snapshots {
		var pending []int
		gone := len(snapshot.files())
		t.eachBeside(snapshot, func(i int, file, known *File) {
			if known != nil {
				gone--
			}
			if file.isRead() && (!file.trusted || known == nil || known.Digest != file.Digest || known.Origin != file.Origin) {
				pending = append(pending, i)
			}
		})
		if distance := len(pending) + gone; distance < least {
			least, nearest = distance, at
			t.previous, t.pending = cmp.Or(snapshot, &Snapshot{}), pending
		}
	}
	t.presumeScripts()
	return nearest
}

// eachBeside visits each file with the snapshot's file at that path, or nil.
func (t *Tree) eachBeside(snapshot *Snapshot, visit func(i int, file, known *File)) {
	known := snapshot.files()
	for i := range t.Files {
		file := &t.Files[i]
		for len(known) > 0 && known[0].Path < file.Path {
			known = known[1:]
		}
		if len(known) > 0 && known[0].Path == file.Path {
			visit(i, file, &known[0])
		} else {
			visit(i, file, nil)
		}
	}
}
