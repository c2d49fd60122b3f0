package accuracy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// A Site is where an oracle saw a use. The graph may place it on any of its lines.
type Site struct {
	File          string
	Line, EndLine int
}

// Uses returns, by ID, the sites at which the oracles of Options.Languages see each node called,
// read or written. It serves the checks of this repository, and may change in any release.
func Uses(ctx context.Context, nodes []graphdoc.Node, options Options) (map[string][]Site, error) {
	root, err := options.root()
	if err != nil {
		return nil, err
	}
	index, uses := indexNodes(nodes), map[string][]Site{}
	for _, o := range options.oracles() {
		if !slices.ContainsFunc(o.languages, func(language string) bool { return slices.Contains(options.Languages, language) }) {
			continue
		}
		records, err := answers(ctx, o, tree{root, index.files(o.languages)}, options.Answers)
		if err != nil {
			return nil, fmt.Errorf("accuracy: %s oracle: %w", o.name, err)
		}
		for _, r := range records {
			for _, to := range r.To {
				if id, ok := index.find(to); ok && r.Kind != graphdoc.Imports && strings.Contains(id, "#") {
					uses[id] = append(uses[id], Site{r.File, r.Line, max(r.Line, r.EndLine)})
				}
			}
		}
	}
	return uses, nil
}
