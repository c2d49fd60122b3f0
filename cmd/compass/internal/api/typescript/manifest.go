package typescript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

type manifest struct {
	Name, Version        string
	Types, Typings, Main string
	Exports              json.RawMessage
}

// readJSON allows comments and trailing commas, as tsc does.
func readJSON(in *api.Inputs, file string, into any) error {
	text, err := in.Text(file)
	if err == nil {
		text, err = hujson.Standardize(append(text, '\n'))
	}
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %s", filepath.Base(file), strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return nil
}

// A route leads a consumer who has a nest of conditions from a subpath to the first of some files
// that has declarations. Without files it hides the subpath.
type route struct {
	subpath string
	nest    []string
	files   []string // slash paths from the package's folder, with the subpath's '*'
}

// knownConditions are the platforms and the formats. Any other is a private matter of some tool.
var knownConditions = strings.Fields("node browser react-native electron deno bun worker edge-light import require module-sync default")

func (m *manifest) routes() (routes []route) {
	exports, _ := hujson.Parse(m.Exports) // keeps the order, which decides
	if exports.Value == nil || exports.Value.Kind() == 'n' {
		return []route{{subpath: ".", files: []string{path.Clean(cmp.Or(m.Types, m.Typings, m.Main, "index.js"))}}}
	}
	if object, ok := exports.Value.(*hujson.Object); ok && len(object.Members) > 0 && strings.HasPrefix(key(object.Members[0]), ".") {
		for _, member := range object.Members {
			routes = append(routes, follow(route{subpath: key(member)}, member.Value, nil, nil)...)
		}
		return routes
	}
	return follow(route{subpath: "."}, exports, nil, nil)
}

func key(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

// follow reads a target. The `types` of the objects around it come before its file or after it, as written.
func follow(r route, target hujson.Value, before, after []string) (routes []route) {
	switch value := target.Value.(type) {
	case hujson.Literal:
		if value.Kind() == '"' {
			r.files = slices.Concat(before, []string{path.Clean(value.String())}, after)
		}
		return []route{r}
	case *hujson.Array:
		if len(value.Elements) > 0 {
			return follow(r, value.Elements[0], before, after)
		}
	case *hujson.Object:
		var types []string
		typesAt := slices.IndexFunc(value.Members, func(member hujson.ObjectMember) bool { return key(member) == "types" })
		if typesAt >= 0 {
			if routes = follow(r, value.Members[typesAt].Value, nil, nil); len(routes) != 1 { // conditions inside `types`
				return routes
			}
			types = routes[0].files
		}
		var nested []route
		for i, member := range value.Members {
			if inner := r; slices.Contains(knownConditions, key(member)) {
				if key(member) != "default" {
					inner.nest = append(slices.Clip(r.nest), key(member))
				}
				if i > typesAt {
					nested = append(nested, follow(inner, member.Value, slices.Concat(types, before), after)...)
				} else {
					nested = append(nested, follow(inner, member.Value, before, slices.Concat(types, after))...)
				}
			}
		}
		if len(nested) > 0 {
			return nested
		}
	}
	return routes
}
