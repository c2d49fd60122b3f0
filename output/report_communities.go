package output

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/graph/analysis"
)

func (r *report) communities() {
	all := r.Analysis.Communities
	if len(all) == 0 {
		return
	}
	shown := first(all, shownCommunities)
	if at := slices.IndexFunc(shown, func(c analysis.Community) bool { return c.CoreNodes == 0 }); at > 0 {
		shown = shown[:at]
	}
	r.heading("Communities")
	scope := ""
	if len(shown) < len(all) {
		scope = fmt.Sprintf("The %s of %s with the most hand-written code. ", number(len(shown)), number(len(all)))
	}
	r.line("%sCohesion is the share of a community's links that stay inside it; a number in brackets is another row.\n", scope)
	r.line("| # | Community | Nodes | Cohesion | Key files | Centre | Depends on |")
	r.line("|--:|---|--:|--:|---|---|---|")
	ranks := make(map[uint32]int, len(all))
	for rank, c := range all {
		ranks[c.ID] = rank
	}
	for rank, c := range shown {
		centre := ""
		if c.Hub.ID != "" {
			centre = cell(c.Hub.Label)
		}
		r.line("| %d | %s | %s | %d%% | %s | %s | %s |", rank+1, cell(c.Label), number(c.Nodes), c.Cohesion,
			r.keyFiles(c), centre, r.dependencies(c, ranks, len(shown)))
	}
}

// keyFiles leaves out their folder, if they share one that the label names.
func (r *report) keyFiles(c analysis.Community) string {
	files := first(c.KeyFiles, shownKeyFiles)
	prefix := ""
	if len(files) > 0 {
		prefix = path.Dir(r.Sources[files[0]].Path)
	}
	elsewhere := func(file int) bool { return !strings.HasPrefix(r.Sources[file].Path, prefix+"/") }
	if !strings.HasPrefix(c.Label, prefix) || slices.ContainsFunc(files, elsewhere) {
		prefix = ""
	}
	var names []string
	for _, file := range files {
		names = append(names, cell(strings.TrimPrefix(r.Sources[file].Path, prefix+"/")))
	}
	return strings.Join(names, ", ")
}

func (r *report) dependencies(c analysis.Community, ranks map[uint32]int, shown int) string {
	uses := slices.Clone(c.Uses)
	slices.SortStableFunc(uses, func(a, b analysis.Dependency) int { return b.CoreLinks - a.CoreLinks })
	var names []string
	named := map[string]bool{}
	for _, use := range first(uses, shownDependencies) {
		if use.CoreLinks == 0 || 10*use.CoreLinks < uses[0].CoreLinks {
			break
		}
		rank := ranks[use.Community]
		part := r.usedPart(c, r.Analysis.Communities[rank], use.Via)
		if named[part] && use.Via >= 0 {
			part = r.Sources[use.Via].Path
		}
		named[part] = true
		name := cell(part)
		if rank < shown {
			name += fmt.Sprintf(" (%d)", rank+1)
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// usedPart names what a dependency leads to. The community's label could mislead,
// since a small utility may share a community with its heaviest user.
func (r *report) usedPart(user, used analysis.Community, via int) string {
	if via < 0 {
		return used.Label
	}
	file := r.Sources[via].Path
	folder := path.Dir(file)
	isHome := func(key int) bool { return path.Dir(r.Sources[key].Path) == folder }
	if folder == "." || r.folderSizes[folder] > crowdedFolder || slices.ContainsFunc(user.KeyFiles, isHome) {
		return file
	}
	return folder
}
