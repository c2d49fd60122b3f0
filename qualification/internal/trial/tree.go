package trial

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/tree/config"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// A Tree is a scratch folder. Its methods take slash paths from there.
type Tree string

// Path returns where a file of the tree is.
func (t Tree) Path(path string) string { return filepath.Join(string(t), filepath.FromSlash(path)) }

// Scan lists what Compass would scan in a folder, by its config, excluded files included.
func Scan(ctx context.Context, root string) (*detect.Tree, error) {
	settings, err := config.Load(root, pflag.NewFlagSet("", pflag.ContinueOnError), os.Getenv)
	if err != nil {
		return nil, err
	}
	options := detect.Options{
		Root: root, NoGitignore: settings.NoGitignore, Associations: settings.Languages, IsManifest: lang.ManifestsOf(all.Languages()),
	}
	return detect.Begin(ctx, options, rescan.Request{Generated: []string{settings.Out}}, nil)
}

// Mirror returns the tree at the same path below scratch as the absolute root has
// on its volume. Imports can depend on the root's name and on what lies above it.
func Mirror(scratch, root string) Tree {
	return Tree(filepath.Join(scratch, root[len(filepath.VolumeName(root)):]))
}

// Copy fills a Mirror with the files that Compass scans in root, its config, and
// the manifests above it. Links become files, so no edit can reach the original.
func (t Tree) Copy(ctx context.Context, root string) error {
	scanned, err := Scan(ctx, root)
	if err != nil {
		return err
	}
	paths := []string{".compass/config.toml"}
	for _, file := range scanned.Files {
		paths = append(paths, file.Path)
	}
	for folder, up := root, "../"; folder != filepath.Dir(folder); up += "../" {
		folder = filepath.Dir(folder)
		for _, pattern := range []string{"go.mod", "go.work", "tsconfig*.json"} {
			names, _ := fs.Glob(os.DirFS(folder), pattern) // only a bad pattern fails
			for _, name := range names {
				paths = append(paths, up+name)
			}
		}
	}
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := t.copyFile(Tree(root).Path(path), path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return os.MkdirAll(string(t), 0o777)
}

func (t Tree) copyFile(original, path string) error {
	from, err := os.Open(original)
	if err != nil {
		return err
	}
	return errors.Join(t.write(path, from), from.Close())
}

func (t Tree) write(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(t.Path(path)), 0o777); err != nil {
		return err
	}
	to, err := os.Create(t.Path(path))
	if err != nil {
		return err
	}
	_, err = io.Copy(to, content)
	return errors.Join(err, to.Close())
}

// Settle waits until the files just written are too old to be distrusted, so
// that a run's work doesn't depend on how soon it starts.
func Settle() { time.Sleep(150 * time.Millisecond) }
