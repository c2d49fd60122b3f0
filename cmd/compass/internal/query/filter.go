package query

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Filter narrows the results of callers, callees, explain, impact and search. The zero Filter admits all.
type Filter struct {
	noTests  bool
	patterns []string // from the root
}

// Narrow sets the filter. Each of the paths is a file, a folder or a glob, from Folder or from the root.
func (g *Graph) Narrow(noTests bool, paths []string) error {
	g.Filter = Filter{noTests: noTests}
	for _, given := range paths {
		if relative, err := filepath.Rel(g.root, given); filepath.IsAbs(given) && err == nil {
			g.Filter.patterns = append(g.Filter.patterns, filepath.ToSlash(relative))
			continue
		}
		pattern := path.Clean(filepath.ToSlash(given))
		if strings.TrimSpace(given) == "" || !doublestar.ValidatePattern(pattern) {
			return &FilterError{given}
		}
		if isGlobOfNames := strings.Contains(pattern, "*") && !strings.Contains(pattern, "/"); isGlobOfNames {
			pattern = "**/" + pattern
		}
		g.Filter.patterns = append(g.Filter.patterns, path.Join(g.Folder, pattern))
		if pattern != "." {
			g.Filter.patterns = append(g.Filter.patterns, pattern)
		}
	}
	return nil
}

// A FilterError names a path that is no valid glob.
type FilterError struct{ Path string }

func (e *FilterError) Error() string {
	return fmt.Sprintf("the path %q is no file, folder or glob", e.Path)
}

func (f Filter) admits(file string, isTest bool) bool {
	if f.noTests && isTest {
		return false
	}
	return len(f.patterns) == 0 || slices.ContainsFunc(f.patterns, func(pattern string) bool {
		// A path such as app/[id] is also tried as it is written.
		return pattern == "." || strings.HasPrefix(file+"/", pattern+"/") ||
			doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// Filtered counts the results that a filter left out.
type Filtered struct {
	LeftOut int `json:"filtered,omitempty"`
}

// passes reports whether the filter admits a node, and counts it if not.
func (g *Graph) passes(n Node, count *Filtered) bool {
	if !g.Filter.noTests && len(g.Filter.patterns) == 0 {
		return true
	}
	traits := g.index.Traits(n)
	if g.Filter.admits(traits.Path, traits.Test) {
		return true
	}
	count.LeftOut++
	return false
}

func (f Filtered) noteFilter(p *page) {
	if f.LeftOut > 0 {
		p.add("The filter left out %d more.", f.LeftOut)
	}
}
