package probe

import (
	"cmp"
	"errors"
	"fmt"
	"path"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

func readRush(_, text string) (symbols []plugin.Symbol, err error) {
	document, err := manifest.JSON([]byte(text))
	if !document.Is(manifest.List, "projects") {
		return nil, cmp.Or(err, errors.New("projects: expected a list"))
	}
	for i, project := range document.Items("projects") {
		name, folder := project.Text("packageName"), project.Text("projectFolder")
		if name == "" || folder == "" {
			return nil, fmt.Errorf("projects[%d]: expected a packageName and a projectFolder", i)
		}
		symbols = append(symbols, plugin.Symbol{Name: name, Kind: Project, Signature: path.Clean(folder), Line: project.Line, EndLine: project.EndLine})
	}
	return symbols, nil
}
