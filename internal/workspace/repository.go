package workspace

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/internal/config"
)

// InRepository returns the workspace for a command that needs git but no graph.
// Unless root is given, that is the nearest folder with a graph or a config file,
// from the current one up to the top of its repository, or else that top.
func InRepository(root, out string) (*Workspace, error) {
	if root != "" {
		return At(root, out)
	}
	if out = cmp.Or(out, os.Getenv("COMPASS_OUT")); out != "" {
		if w, err := named(out); err == nil && w.Root != "" {
			return w, nil
		}
	}
	here, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for folder, below := here, ""; folder != below; folder, below = filepath.Dir(folder), folder {
		if exists(filepath.Join(folder, ".git")) || exists(filepath.Join(folder, config.FileName)) {
			return At(folder, out)
		}
		if w, err := At(folder, out); err == nil && out == "" && isOutput(w.Out) {
			return w, nil
		}
	}
	return At(here, out)
}
