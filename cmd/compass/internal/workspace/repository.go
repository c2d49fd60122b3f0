package workspace

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/internal/tree/config"
)

// RootInRepository returns the absolute root for a command that needs git but no graph.
// Unless root is given, that is the nearest folder with a graph or a config file,
// from the current one up to the top of its repository, or else that top.
// A broken config file does not keep it from being found.
func RootInRepository(root, out string) (string, error) {
	if root == "" {
		root = nearestRoot(cmp.Or(out, os.Getenv("COMPASS_OUT")))
	}
	root, err := filepath.Abs(root)
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		root = resolved // otherwise, whatever reads it says why it can't
	}
	return root, err
}

func nearestRoot(out string) string {
	if out != "" {
		if w, err := named(out); err == nil && w.Root != "" {
			return w.Root
		}
	}
	here, _ := os.Getwd() // without it, "." has no absolute path either
	for folder, below := here, ""; folder != below; folder, below = filepath.Dir(folder), folder {
		if exists(filepath.Join(folder, ".git")) || exists(filepath.Join(folder, config.FileName)) {
			return folder
		}
		if w, err := At(folder, out); err == nil && out == "" && isOutput(w.Out) {
			return folder
		}
	}
	return "."
}
