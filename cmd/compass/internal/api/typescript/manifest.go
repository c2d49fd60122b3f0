package typescript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A route leads a consumer who has a nest of conditions from a subpath to the first of some files
// that has declarations. Without files it hides the subpath.
type route struct {
	subpath string
	nest    []string
	files   []string // slash paths from the package's folder, with the subpath's '*'
}

// knownConditions are the platforms and the formats. Any other is a private matter of some tool.
var knownConditions = strings.Fields("node browser react-native electron deno bun worker edge-light import require module-sync default")

func routesOf(m manifest.Package) (routes []route) {
	if m.Exports() == nil {
		return []route{{subpath: ".", files: []string{path.Clean(cmp.Or(m.Text("types"), m.Text("typings"), m.Text("main"), "index.js"))}}}
	}
	for _, export := range m.Exports() {
		routes = append(routes, follow(route{subpath: export.Key}, export, nil, nil)...)
	}
	return routes
}

// follow reads a target. The `types` of the objects around it come before its file or after it, as written.
func follow(r route, target *manifest.Value, before, after []string) (routes []route) {
	switch members := target.Items(); target.Kind {
	case manifest.String:
		r.files = slices.Concat(before, []string{path.Clean(target.Literal)}, after)
		return []route{r}
	case manifest.Null:
		return []route{r}
	case manifest.List:
		if len(members) > 0 {
			return follow(r, members[0], before, after)
		}
	case manifest.Table:
		var types []string
		typesAt := slices.Index(members, target.Get("types"))
		if typesAt >= 0 {
			if routes = follow(r, members[typesAt], nil, nil); len(routes) != 1 { // conditions inside `types`
				return routes
			}
			types = routes[0].files
		}
		var nested []route
		for i, member := range members {
			if inner := r; slices.Contains(knownConditions, member.Key) {
				if member.Key != "default" {
					inner.nest = append(slices.Clip(r.nest), member.Key)
				}
				if i > typesAt {
					nested = append(nested, follow(inner, member, slices.Concat(types, before), after)...)
				} else {
					nested = append(nested, follow(inner, member, before, slices.Concat(types, after))...)
				}
			}
		}
		if len(nested) > 0 {
			return nested
		}
	}
	return routes
}
