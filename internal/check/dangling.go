package check

// A lost link proves little: its call may have gone too, or have become one that
// can't be followed. So this rule judges sites. A finding needs all of these:
//
//   - the site resolved in the earlier tree, to targets that are all gone;
//   - it is still there: the same name, in the same caller, wherever that now is;
//   - its name is now looked for in a fully known scope, and is not there;
//   - nothing in doubts.go suggests that the name may exist after all.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/diff"
	"github.com/compass-graph/compass/internal/eval"
)

// A siteKey identifies a site in the later tree's terms.
type siteKey struct {
	caller string
	kind   eval.SiteKind
	name   string
}

// A history is what became of the sites with one key in the earlier tree.
type history struct {
	// lost holds the targets, now gone, of the first one that resolved.
	lost []string
	// unresolved holds the spelling of those that didn't resolve even then.
	unresolved []string
}

func callerID(file string, site *eval.Site) string {
	if site.Caller == "" {
		return graphdoc.FileID(file)
	}
	return graphdoc.SymbolID(file, site.Caller)
}

func (j *judge) dangling() (findings []Finding, err error) {
	gone := j.goneIDs()
	suspects, err := j.suspects(gone)
	if err != nil {
		return nil, err
	}
	histories, files, err := j.histories(suspects, gone)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		sites, err := j.After.Sites(file)
		if err != nil {
			return nil, err
		}
		for i := range sites {
			site := &sites[i]
			h := histories[siteKey{callerID(file, site), site.Kind, site.Name}]
			if h != nil && h.lost != nil && dangles(site) && !slices.Contains(h.unresolved, site.Through) && !j.inDoubt(file, site, h.lost) {
				findings = append(findings, finding(file, site.Line, "%s no longer resolves: %s", describeSite(site), j.fate(h.lost[0])))
			}
		}
	}
	return findings, nil
}

func dangles(site *eval.Site) bool {
	return site.Outcome == eval.Absent || site.Outcome == eval.Undeclared || site.Outcome == eval.Elsewhere && site.Kind == eval.ModuleSite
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

// suspects returns the files of the earlier tree that may have used what is gone.
func (j *judge) suspects(gone map[string]bool) ([]string, error) {
	files := map[string]bool{}
	before, _ := j.Links()
	for _, l := range before {
		if gone[l.Target] && (l.Relation == graphdoc.Calls || l.Relation == graphdoc.Imports || l.Relation == graphdoc.References) {
			files[l.SourceFile] = true
		}
	}
	// A name that is imported only to be exported again has no link of its own.
	modules := map[string]bool{}
	for id := range gone {
		if n := j.Old[id]; n != nil && n.Kind != "file" && n.Label == n.Name && !j.isInPackage(n.SourceFile) {
			modules[graphdoc.FileID(n.SourceFile)] = true
		}
	}
	imports, err := j.Before.LinksTo(graphdoc.Imports, modules)
	for _, l := range imports {
		files[l.SourceFile] = true
	}
	return slices.Sorted(maps.Keys(files)), err
}

// isInPackage reports whether a changed file is imported as a part of its folder, and never alone.
func (j *judge) isInPackage(file string) bool {
	f, err := j.Before.Fragment(file) // it is loaded, so this can't fail
	own := graphdoc.PackageID(path.Dir(file))
	return err == nil && slices.ContainsFunc(f.SharedNodes, func(n graphdoc.Node) bool { return n.ID == own })
}

// histories also returns the files of the later tree in which a site may have lost its target.
func (j *judge) histories(suspects []string, gone map[string]bool) (map[siteKey]*history, []string, error) {
	histories, files := map[siteKey]*history{}, map[string]bool{}
	for _, file := range suspects {
		sites, err := j.Before.Sites(file)
		if err != nil {
			return nil, nil, err
		}
		for i := range sites {
			site := &sites[i]
			caller := callerID(file, site)
			key := siteKey{cmp.Or(j.Renamed[caller], j.Now(caller)), site.Kind, site.Name}
			h := cmp.Or(histories[key], new(history))
			histories[key] = h
			if site.Outcome != eval.Found {
				h.unresolved = append(h.unresolved, site.Through)
			} else if h.lost == nil && !slices.ContainsFunc(site.Targets, func(id string) bool { return !gone[id] }) {
				now, _ := diff.PathOf(key.caller)
				h.lost, files[now] = site.Targets, true
			}
		}
	}
	return histories, slices.Sorted(maps.Keys(files)), nil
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
	switch {
	case j.Moved[id] != "":
		to, _, _ := strings.Cut(j.Moved[id], "#")
		return id + " was moved to " + to
	case j.Renamed[id] != "":
		return id + " was removed, or renamed to " + j.New[j.Renamed[id]].Name
	}
	return id + " was removed"
}
