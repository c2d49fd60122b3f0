// Package typescript extracts the public API of a TypeScript or JavaScript package.
//
// Both tiers start from the entry points of package.json. The compiled one reads their declaration
// files with the project's own checker, in declarations.mjs. The source one maps each entry back
// to its source, and reads the types that are written there.
package typescript

import "github.com/compass-graph/compass/cmd/compass/internal/api"

// New returns the tiers of the package whose package.json is given.
func New(p api.Project) api.Composite {
	return api.Composite{Project: p, Compiled: compiled{wording, p}, Source: source{wording, p}}
}
