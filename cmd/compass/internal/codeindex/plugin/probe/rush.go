package probe

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

func readRush(_, text string) (symbols []plugin.Symbol, err error) {
	document, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, err
	}
	document.Standardize()
	var list *hujson.Array
	if projects := document.Find("/projects"); projects != nil {
		list, _ = projects.Value.(*hujson.Array)
	}
	if list == nil {
		return nil, errors.New("projects: expected a list")
	}
	for i, element := range list.Elements {
		var project struct{ PackageName, ProjectFolder string }
		if json.Unmarshal(element.Pack(), &project) != nil || project.PackageName == "" || project.ProjectFolder == "" {
			return nil, fmt.Errorf("projects[%d]: expected a packageName and a projectFolder", i)
		}
		symbols = append(symbols, plugin.Symbol{
			Name: project.PackageName, Kind: Project, Signature: path.Clean(project.ProjectFolder),
			Line: 1 + strings.Count(text[:element.StartOffset], "\n"), EndLine: 1 + strings.Count(text[:element.EndOffset], "\n"),
		})
	}
	return symbols, nil
}
