package check

import (
	"slices"

	"github.com/compass-graph/compass/cmd/compass/internal/change/diff"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/tree/config"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

// boundaries holds both trees to the later one's boundaries, so that an import
// which was there before its boundary blocks nobody.
func (j *judge) boundaries() (findings []Finding, err error) {
	if len(j.settings.Check.Boundaries) == 0 {
		return nil, nil
	}
	before, after := j.Links()
	notImport := func(l *graphdoc.Link) bool { return l.Relation != graphdoc.Imports }
	before, after = slices.DeleteFunc(before, notImport), slices.DeleteFunc(after, notImport)
	for _, boundary := range j.settings.Check.Boundaries {
		from, deny := boundary.Globs()
		crossed := map[[2]string]bool{}
		for _, l := range before {
			if from.Match(l.SourceFile) != "" && denied(deny, j.Before, l.Target) != "" {
				crossed[[2]string{j.Now(l.Source), j.Now(l.Target)}] = true
			}
		}
		for _, l := range after {
			inside := from.Match(l.SourceFile)
			if inside == "" || crossed[[2]string{l.Source, l.Target}] {
				continue
			}
			if glob := denied(deny, j.After, l.Target); glob != "" {
				f := finding(l.SourceFile, diff.FirstLine(l), "import of %s crosses a boundary: %s may not import %s", l.Target, inside, glob)
				if boundary.Reason != "" {
					f.Message += " (" + boundary.Reason + ")"
				}
				findings = append(findings, f)
			}
		}
	}
	return findings, nil
}

// denied returns the glob that forbids a file, a package or an outside package.
// Globs that are written for files forbid a package if they forbid all its files.
func denied(deny config.Globs, tree *resolved.Tree, target string) string {
	path, isPackage := diff.PathOf(target)
	if path == "" {
		return deny.Match(target)
	}
	glob := deny.Match(path)
	if glob == "" && isPackage {
		for _, file := range tree.In(path) {
			if glob = deny.Match(file); glob == "" {
				break
			}
		}
	}
	return glob
}
