package check

// A lost link proves little: its call may have gone too, or have become one that
// can't be followed. So this rule judges sites. A finding needs all of these:
//
//   - the site resolved in the earlier tree;
//   - it is still there: the same name, in the same caller, wherever that now is;
//   - its name is now looked for in a fully known scope, and is not there. Where
//     the language could still supply the name, its targets must all be gone too;
//   - nothing in doubts.go suggests that the name may exist after all.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/change/diff"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// A siteKey identifies a site in the later tree's terms.
type siteKey struct {
	caller string
	kind   eval.SiteKind
	name   string
}

// A history is what became of the sites with one key in the earlier tree.
type history struct {
	// targets are those of the first one that resolved, or the first whose targets are gone.
	targets []string
	gone    bool
	// unresolved holds the spelling of those that didn't resolve even then.
	unresolved []string
}

// A dangler is a site of the later tree that has lost its targets.
type dangler struct {
	*eval.Site
	file string
	lost []string
	// gone says that the targets lost their IDs. Otherwise only the way to them changed.
	gone bool
}

func callerID(file string, site *eval.Site) string {
	if site.Caller == "" {
		return graphdoc.FileID(file)
	}
	return graphdoc.SymbolID(file, site.Caller)
}

func (j *judge) dangling() (findings []Finding, err error) {
	danglers, err := j.danglers()
	for _, d := range j.unguarded(danglers) {
		if !j.inDoubt(d) {
			findings = append(findings, finding(d.file, d.Line, "%s no longer resolves: %s", describeSite(d.Site), j.fate(d.lost[0])))
		}
	}
	return findings, err
}

func (j *judge) danglers() (danglers []dangler, err error) {
	failing, err := j.failingSites()
	if err != nil || len(failing) == 0 {
		return nil, err
	}
	histories, err := j.histories(j.origins(failing))
	if err != nil {
		return nil, err
	}
	for _, d := range failing {
		h := histories[siteKey{callerID(d.file, d.Site), d.Kind, d.Name}]
		if h == nil {
			h = histories[orphanKey(d.file, d.Site)]
		}
		if h == nil || h.targets == nil || slices.Contains(h.unresolved, d.Through) {
			continue
		}
		// Only a Go import path says for certain where it leads: other search paths may be set out of sight.
		_, isPackage := diff.PathOf(h.targets[0])
		if d.lost, d.gone = h.targets, h.gone; d.gone || d.Outcome == eval.Absent || d.Outcome == eval.Elsewhere && isPackage {
			danglers = append(danglers, d)
		}
	}
	return danglers, nil
}

// orphanKey stands for a site whose caller is not known to be anywhere now. It may
// have been renamed and rewritten at once, so any caller in its file can be its heir.
func orphanKey(file string, site *eval.Site) siteKey {
	return siteKey{graphdoc.FileID(file) + "#", site.Kind, site.Through + "." + site.Name}
}

// goneIDs holds the files and symbols that lost their IDs, and the packages that lost a file.
func (j *judge) goneIDs() map[string]bool {
	gone := map[string]bool{}
	for id, n := range j.Old {
		if j.Lost(id) {
			if gone[id] = true; n.Kind == "file" {
				gone[graphdoc.PackageID(path.Dir(n.SourceFile))] = true
			}
		}
	}
	return gone
}

// origins returns the files of the earlier tree that held the files and callers of some sites.
func (j *judge) origins(sites []dangler) []string {
	callers, files := map[string]bool{}, map[string]bool{}
	for _, d := range sites {
		files[d.file], callers[graphdoc.FileID(d.file)], callers[callerID(d.file, d.Site)] = true, true, true
	}
	for id, n := range j.Old {
		if callers[j.heir(id)] {
			files[n.SourceFile] = true
		}
	}
	return slices.Sorted(maps.Keys(files))
}

// heir returns the ID that a node of the earlier tree likely has now, or "".
func (j *judge) heir(id string) string {
	if j.Lost(id) {
		return cmp.Or(j.Renamed[id], j.Moved[id])
	}
	return j.Now(id)
}

func (j *judge) histories(files []string) (map[siteKey]*history, error) {
	histories, gone := map[siteKey]*history{}, j.goneIDs()
	for _, file := range files {
		sites, err := j.Before.Sites(file)
		if err != nil {
			return nil, err
		}
		now, _ := diff.PathOf(j.Now(graphdoc.FileID(file)))
		for i := range sites {
			site := &sites[i]
			key := siteKey{j.heir(callerID(file, site)), site.Kind, site.Name}
			if key.caller == "" {
				key = orphanKey(now, site)
			}
			h := cmp.Or(histories[key], new(history))
			histories[key] = h
			allGone := !slices.ContainsFunc(site.Targets, func(id string) bool { return !gone[id] })
			if site.Outcome != eval.Found {
				h.unresolved = append(h.unresolved, site.Through)
			} else if h.targets == nil || allGone && !h.gone {
				h.targets, h.gone = site.Targets, allGone
			}
		}
	}
	return histories, nil
}

func describeSite(site *eval.Site) string {
	switch site.Kind {
	case eval.ModuleSite:
		return `import of "` + site.Name + `"`
	case eval.ImportedNameSite:
		return "import of " + site.Name + ` from "` + site.Through + `"`
	}
	return "call to " + site.Name
}

func (j *judge) fate(id string) string {
	switch folder, isPackage := diff.PathOf(id); {
	case isPackage && len(j.After.In(folder)) > 0, !isPackage && !j.Lost(id):
		return id + " is still there, but out of reach"
	case j.Moved[id] != "":
		to, _, _ := strings.Cut(j.Moved[id], "#")
		return id + " was moved to " + to
	case j.Renamed[id] != "":
		return id + " was removed, or renamed to " + j.New[j.Renamed[id]].Name
	}
	return id + " was removed"
}
