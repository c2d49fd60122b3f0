// Package python extracts the public API of a Python project.
//
// The compiled tier imports the installed package, in introspect.py. The source tier follows the
// same rules over the files. Both spell a type as a modern annotation with bare class names, and
// with the package's own aliases expanded.
package python

import "github.com/compass-graph/compass/cmd/compass/internal/api"

// New returns the tiers of the project whose pyproject.toml, setup.cfg or setup.py is given.
func New(p api.Project) api.Composite {
	return api.Composite{Project: p, Compiled: compiled{syntax, p}, Source: source{syntax, p}}
}
