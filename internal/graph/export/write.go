package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// ErrForeign reports a file that stands where an export would go.
var ErrForeign = errors.New("exists, and is not a Compass export of this format; move it away, or choose another place")

// Write puts the export at a path: a file, or for some formats a folder, from which
// the notes of an earlier export go. Each file is replaced whole, and none is until
// all are written. If any would replace a file without the marker, nothing is written.
func (e *Export) Write(ctx context.Context, to string) error {
	dir, files := to, slices.Clone(e.files)
	if !e.Format.IsFolder() {
		dir, files[0].Name = filepath.Dir(to), filepath.Base(to)
	}
	wanted := map[string]bool{}
	for i, file := range files {
		wanted[file.Name] = true
		if path := filepath.Join(dir, file.Name); isForeign(path, e.files[i].Name) {
			return fmt.Errorf("%s %w", path, ErrForeign)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if e.Format.IsFolder() {
		disk.Sweep(dir)
	}
	request := publish.Request{Dir: dir, Artifacts: files, Workers: runtime.GOMAXPROCS(0)}
	if e.Format == Obsidian {
		request.Obsolete = leftovers(dir, func(name string) bool { return wanted[name] || !strings.HasSuffix(name, ".md") })
		var err error
		if e.Kept, err = spareNotes(&request); err != nil {
			return err
		}
	}
	_, err := publish.Publish(ctx, request)
	return err
}

// Print writes an export that takes one file.
func (e *Export) Print(to io.Writer) (err error) {
	var data []byte
	for _, piece := range e.files[0].Pieces {
		if data, err = piece.Render(data[:0]); err != nil {
			return err
		}
		if _, err = to.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// markerOf returns how the file that an export calls name starts, or "" if none does.
func markerOf(name string) string {
	switch name {
	case GraphML.fileName():
		return xmlMarker + "<graphml"
	case SVG.fileName():
		return xmlMarker + "<svg"
	case Dot.fileName():
		return slashMarker + "digraph"
	case Cypher.fileName():
		return slashMarker + "CREATE"
	case Mermaid.fileName():
		return mermaidMarker
	case gitignoreName:
		return hashMarker
	case restoreName:
		return slashMarker + "MATCH"
	case nodesCSV:
		return nodesCSVMarker
	case linksCSV:
		return linksCSVMarker
	}
	if strings.HasSuffix(name, ".md") {
		return noteMarker(name)
	}
	return ""
}

// isForeign reports whether something stands at path that is not an earlier
// version of the file that an export calls name.
func isForeign(path, name string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false // if it is there after all, writing fails the same way
	}
	want := markerOf(name)
	if !info.Mode().IsRegular() || want == "" {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 2*int64(len(want))))
	return !strings.HasPrefix(strings.ReplaceAll(string(start), "\r\n", "\n"), want) // git may have changed the line ends
}

// leftovers names the files in dir that an export wrote and that are not to be kept.
func leftovers(dir string, keep func(name string) bool) (names []string) {
	entries, _ := os.ReadDir(dir) // a folder that can't be listed has nothing that can be removed
	for _, entry := range entries {
		if name := entry.Name(); !keep(name) && !isForeign(filepath.Join(dir, name), name) {
			names = append(names, name)
		}
	}
	return names
}
