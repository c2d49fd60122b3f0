package detect

import (
	"fmt"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/internal/base/symlink"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A Snapshot is what one scan found, and what the next may take on trust. It is
// frozen, and for the engine alone. A nil Snapshot is empty.
type Snapshot struct {
	// Files are sorted by path, bytewise.
	Files []File
	// FolderLinks are the symbolic links that lead to a scanned folder, or to a JavaScript module.
	FolderLinks symlink.Folders

	tracked gitrepo.Memo
}

// Find returns the index in Files of the file at a slash path.
func (s *Snapshot) Find(path string) (int, bool) { return find(s.files(), path) }

func (s *Snapshot) files() []File {
	if s == nil {
		return nil
	}
	return s.Files
}

const snapshotVersion = 3

// Encode returns the bytes that [DecodeSnapshot] reads. They have no checksum.
func (s *Snapshot) Encode() []byte {
	// The paths stand together, so that decoding allocates them all at once.
	size := 0
	for i := range s.Files {
		size += len(s.Files[i].Path)
	}
	w := wire.Writer{Data: make([]byte, 0, size+72*len(s.Files)+1<<12)}
	w.Int(snapshotVersion)
	w.Int(size)
	for i := range s.Files {
		w.Data = append(w.Data, s.Files[i].Path...)
	}
	w.Int(len(s.Files))
	for i := range s.Files {
		file := &s.Files[i]
		w.Int(len(file.Path))
		w.Int(int(file.Class))
		if w.Bool(file.mayBeScript); file.mayBeScript {
			w.Text(file.interpreter)
		}
		if file.isRead() {
			w.Int(int(file.Skip))
			w.Int(int(file.Origin))
			w.Bool(file.trusted)
			file.stat.Encode(&w)
			w.Hash(file.Digest)
		}
	}
	s.FolderLinks.Encode(&w)
	s.tracked.Encode(&w)
	return w.Data
}

// DecodeSnapshot reads what [Snapshot.Encode] wrote. The result shares no memory
// with r, and its files have no Language.
func DecodeSnapshot(r *wire.Reader) (*Snapshot, error) {
	if r.Int() != snapshotVersion {
		r.Fail()
	}
	paths := r.Text()
	s := &Snapshot{Files: make([]File, r.Count())}
	for i := range s.Files {
		file := &s.Files[i]
		size := r.Below(len(paths) + 1)
		file.Path, paths = paths[:size], paths[size:]
		if i > 0 && s.Files[i-1].Path >= file.Path {
			r.Fail()
		}
		file.Class = Class(r.Below(int(everyClass) + 1))
		if file.mayBeScript = r.Bool(); file.mayBeScript {
			file.interpreter = r.Text()
		}
		if file.isRead() {
			file.Skip = Skip(r.Below(int(Vanished)))
			file.Origin = Origin(r.Below(int(HandWritten) + 1))
			file.trusted = r.Bool()
			file.stat.Decode(r)
			file.Digest = r.Hash()
		}
	}
	s.FolderLinks = symlink.DecodeFolders(r)
	s.tracked = gitrepo.DecodeMemo(r)
	if err := r.Err(); err != nil {
		return nil, fmt.Errorf("detect: decode snapshot: %w", err)
	}
	return s, nil
}
