package detect

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/disk"
)

// walk lists the files. It does not apply ignore rules yet.
func (t *Tree) walk(ctx context.Context) error {
	classes := newClassifier(t.options.Languages)
	err := fs.WalkDir(os.DirFS(t.options.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		full := filepath.Join(t.options.Root, path)
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "compass-out" || slices.Contains(t.options.Generated, full)) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() {
			file := File{Path: path}
			if file.Class, file.Language = classes.classify(entry.Name()); file.Class != Unsupported {
				if file.Stat, err = disk.StatPath(full); err != nil {
					return err
				}
			}
			t.Files = append(t.Files, file)
		}
		return ctx.Err()
	})
	slices.SortFunc(t.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return err
}
