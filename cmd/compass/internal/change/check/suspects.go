package check

// This file picks the files in which a site may have lost its target. A call or a
// module that did so changes its file's fragment. An imported name has no link of
// its own, so the importers of each module that withdrew a name are suspects too.

import (
	"maps"
	"path"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// failingSites returns the sites of the suspects that lead nowhere in the later tree.
func (j *judge) failingSites() (failing []dangler, err error) {
	if len(j.Old) == 0 {
		return nil, nil
	}
	suspects, err := j.suspects()
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(suspects)) {
		for i := range suspects[file] {
			site := &suspects[file][i]
			if site.Outcome == eval.Absent || site.Outcome == eval.Undeclared || site.Outcome == eval.Elsewhere && site.Kind == eval.ModuleSite {
				failing = append(failing, dangler{Site: site, file: file})
			}
		}
	}
	return failing, nil
}

// suspects returns files of the later tree, with their sites.
func (j *judge) suspects() (suspects map[string][]eval.Site, err error) {
	suspects = map[string][]eval.Site{}
	narrowed := map[string]bool{}
	for _, file := range j.Paths {
		if suspects[file], err = j.After.Sites(file); err != nil {
			return nil, err
		}
		withdrew, err := j.withdrewName(file, suspects[file])
		if err != nil {
			return nil, err
		} else if withdrew {
			narrowed[graphdoc.FileID(file)] = true
		}
	}
	// What a module withdraws is also gone from those that pass it on with a star.
	for seen := maps.Clone(narrowed); len(narrowed) > 0; {
		imports, err := j.Before.LinksTo(graphdoc.Imports, narrowed)
		if err != nil {
			return nil, err
		}
		narrowed = map[string]bool{}
		for _, l := range imports {
			file, id := l.SourceFile, graphdoc.FileID(l.SourceFile)
			if _, known := suspects[file]; !known {
				if suspects[file], err = j.After.Sites(file); err != nil {
					return nil, err
				}
			}
			if !seen[id] && slices.ContainsFunc(suspects[file], func(s eval.Site) bool { return s.Name == "*" }) {
				seen[id], narrowed[id] = true, true
			}
		}
	}
	return suspects, nil
}

// withdrewName reports whether a module no longer binds or exports a name as it did.
func (j *judge) withdrewName(file string, now []eval.Site) (bool, error) {
	before, after := j.Before.Source(file), j.After.Source(file)
	if before == nil || after != nil && before.Facts == after.Facts || j.isInPackage(file) {
		return false, nil
	}
	type binding struct {
		kind         eval.SiteKind
		name, target string
	}
	bound := map[binding]bool{}
	for _, s := range now {
		bound[binding{s.Kind, s.Name, s.Through}] = true
	}
	earlier, err := j.Before.Sites(file)
	return slices.ContainsFunc(earlier, func(s eval.Site) bool {
		return (s.Kind == eval.BindingSite || s.Kind == eval.ExportSite) && !bound[binding{s.Kind, s.Name, s.Through}]
	}), err
}

// isInPackage reports whether a changed file is imported as a part of its folder, and never alone.
func (j *judge) isInPackage(file string) bool {
	f, err := j.Before.Fragment(file) // it is loaded, so this can't fail
	own := graphdoc.PackageID(path.Dir(file))
	return err == nil && slices.ContainsFunc(f.SharedNodes, func(n graphdoc.Node) bool { return n.ID == own })
}
