package check

// This file holds the doubts about an import that now leads out of the tree.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/change/diff"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// isProvided reports whether an import that left the tree is answered by the
// platform, by a declared dependency, or by a search path that is set by hand.
func (j *judge) isProvided(file string, site *eval.Site) bool {
	for _, placeholder := range site.Targets {
		ecosystem, name, _ := strings.Cut(strings.TrimPrefix(placeholder, "external:"), "/")
		if ecosystem == "python" || ecosystem == "node" || ecosystem == "bun" || j.once(doubt{"dependency", name}, j.isDependency) {
			return true
		}
	}
	editedMention := func(pattern string) bool { return j.anyMatches(j.edited(), pattern) }
	return len(site.Targets) == 0 || strings.Contains(j.text(file), "sys.path") || j.once(doubt{"edited", `sys\.path\b`}, editedMention)
}

// keptImportName reports whether a top-level Python package went to another plain
// folder. Any build script or test setting may put that on the search path.
func (j *judge) keptImportName(d dangler) bool {
	top, _, _ := strings.Cut(d.Name, ".")
	old, _ := diff.PathOf(d.lost[0])
	at := strings.LastIndex("/"+old, "/"+top+"/")
	if at < 0 || !strings.HasPrefix(path.Ext(old), ".py") {
		return false
	}
	return slices.ContainsFunc(j.Paths, func(file string) bool {
		above, ok := strings.CutSuffix("/"+file, "/"+old[at:])
		return ok && j.Before.Source(file) == nil && j.After.Source((above + "/__init__.py")[1:]) == nil
	})
}

func (j *judge) isDependency(name string) bool {
	// A distribution's name is often its module's, with another case, prefix or separator.
	mention := regexp.MustCompile(`(?i)(^|["'\s]|\bpy|python-)` + strings.ReplaceAll(regexp.QuoteMeta(name), "_", "[-_.]") + `($|[^\w./-])`)
	notDependency := regexp.MustCompile(`^\s*(#|//|"?(name|module|description|packages|py_modules)\b)|\b(workspace|file|link):`)
	for _, file := range j.After.Snapshot.Files {
		isRequirements := strings.Contains(file.Path, "requirements") && path.Ext(file.Path) == ".txt"
		if !file.Class.Has(detect.Manifest) && !isRequirements {
			continue
		}
		for _, line := range j.dependencyLines(file.Path) {
			if mention.MatchString(line) && !notDependency.MatchString(line) {
				return true
			}
		}
	}
	return false
}

// dependencyLines returns the entries of a manifest that may name a dependency:
// all its lines, if its structure is not known.
func (j *judge) dependencyLines(file string) (lines []string) {
	switch name, text := path.Base(file), j.text(file); {
	case strings.HasPrefix(name, "tsconfig"), strings.HasPrefix(name, "jsconfig"), manifest.ToolOf(name) != "":
	case name == "package.json":
		p, _ := manifest.ParsePackage([]byte(text))
		for _, dependency := range p.Dependencies() {
			lines = append(lines, dependency.Key+" "+dependency.Text())
		}
	case slices.Contains(manifest.PythonFiles[:], name) || strings.Contains(name, "pytest.") || name == "tox.ini":
		var p manifest.Python
		_ = p.Add(name, []byte(text)) // the graph reports any fault
		return append(p.Requires, p.Optional...)
	default:
		return strings.Split(text, "\n")
	}
	return lines
}
