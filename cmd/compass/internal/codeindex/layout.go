package codeindex

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/human"
)

// A part is a folder of a source or, where that has few folders, a file.
type part struct {
	name, purpose string
	page          string
	symbols       []*node
	uses, usedBy  map[*part]bool
	exits         map[string]bool
}

const (
	// A source with no more folders and files than these is mapped file by file.
	fewFolders, fewFiles = 3, 60
	// Up to maxPartsInline parts are described on the map itself, and up to maxPartsPerPage on a further page.
	maxPartsInline, maxPartsPerPage = 15, 30
	maxPartsListed                  = 120
	maxKeySymbols                   = 5
)

// A layout holds the parts of a source, sorted.
type layout struct {
	parts   []*part
	byPlace map[string]*part
	uses    tally[*part]
}

// purposeOf returns what a folder's own doc or README says of it.
func purposeOf(s *source, folder string) string {
	best, bestRank := "", 0
	first, _ := slices.BinarySearchFunc(s.Files, strings.TrimPrefix(folder+"/", "./"), func(f plugin.File, name string) int { return strings.Compare(f.Path, name) })
	for i := first; i < len(s.Files) && plugin.Within(folder, s.Files[i].Path); i++ {
		file := &s.Files[i]
		if file.Doc == "" || path.Dir(file.Path) != folder {
			continue
		}
		rank := 0
		switch stem := strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)); {
		case strings.HasPrefix(file.Doc, "Package "):
			rank = 3
		case slices.Contains([]string{"__init__", "index", "mod", "lib", "main", "doc", "package-info"}, stem):
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = file.Doc, rank
		}
	}
	if best == "" && folder != "." {
		if readme := s.Readme(folder); readme != nil {
			best, _, _ = strings.Cut(readme.Lead, "\n")
		}
	}
	return best
}

func layoutOf(s *source, exportedOnly bool) *layout {
	l := &layout{byPlace: make(map[string]*part, len(s.Files))}
	folders := map[string]bool{}
	for i := range s.Files {
		folders[path.Dir(s.Files[i].Path)] = true
	}
	byFile := len(folders) <= fewFolders && len(s.Files) <= fewFiles && (s.Package.Language != "go" || len(folders) == 1)
	for i := range s.Files {
		name, purpose := s.Files[i].Path, s.Files[i].Doc
		if !byFile {
			name = path.Dir(name)
		}
		if l.byPlace[name] == nil {
			if !byFile {
				purpose = purposeOf(s, name)
			}
			l.byPlace[name] = &part{name: name, purpose: purpose, uses: map[*part]bool{}, usedBy: map[*part]bool{}, exits: map[string]bool{}}
			l.parts = append(l.parts, l.byPlace[name])
		}
		l.byPlace[s.Files[i].Path] = l.byPlace[name]
	}
	slices.SortFunc(l.parts, func(a, b *part) int { return strings.Compare(a.name, b.name) })
	for _, n := range s.tops {
		if p := l.byPlace[n.File]; p != nil && (n.IsExported() || !exportedOnly) {
			p.symbols = append(p.symbols, n)
		}
	}
	for _, f := range s.flows {
		from, to := l.ends(s, f)
		switch {
		case from != nil && f.to.exit != "":
			from.exits[f.to.exit] = true
		case from == nil || to == nil || from == to:
		default:
			// Only an import makes a dependency, where a language has imports between such parts.
			if f.IsImport() || byFile && slices.Contains(importedByFolder, s.Package.Language) && f.Type != plugin.Implements {
				from.uses[to], to.usedBy[from] = true, true
			}
			if top := f.to.top(); top != nil {
				l.uses.add(top, from)
			}
		}
	}
	return l
}

func (l *layout) ends(s *source, f flow) (from, to *part) {
	if f.Ambiguous || f.Type == plugin.DependsOn {
		return nil, nil
	}
	if from = l.byPlace[f.from.place]; f.to.source == s {
		to = l.byPlace[f.to.place]
	}
	return from, to
}

func sortedParts(set map[*part]bool) []*part {
	return slices.SortedFunc(maps.Keys(set), func(a, b *part) int { return strings.Compare(a.name, b.name) })
}

func commonFolder(names []string) string {
	shared := names[0]
	for _, name := range names {
		for !plugin.Within(shared, name) {
			shared = path.Dir(shared)
		}
	}
	return shared
}

// An area is the parts that share a page.
type area struct {
	name  string
	parts []*part
}

// areasOf divides parts by folder until each area fits a page. Small folders stay with their parent.
func areasOf(parts []*part) (areas []area) {
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	rest := area{name: commonFolder(names)}
	if len(parts) <= maxPartsPerPage {
		return []area{{rest.name, parts}}
	}
	children := map[string][]*part{}
	for _, p := range parts {
		child, _, _ := strings.Cut(plugin.Relative(rest.name, p.name), "/")
		children[child] = append(children[child], p)
	}
	for _, child := range slices.Sorted(maps.Keys(children)) {
		if below := children[child]; len(below) > fewFolders {
			areas = append(areas, areasOf(below)...)
		} else {
			rest.parts = append(rest.parts, below...)
		}
	}
	var own []area
	for chunk := range slices.Chunk(rest.parts, maxPartsPerPage) {
		own = append(own, area{rest.name, chunk})
	}
	return append(own, areas...)
}

func (c *composer) layout(s *source, home *page) {
	if len(s.Files) == 0 {
		return
	}
	l := layoutOf(s, c.unit.ExportedOnly)
	list := home.section("Layout").citePackage(s)
	if len(l.parts) <= maxPartsInline {
		var arrows [][2]string
		for _, p := range l.parts {
			for _, used := range sortedParts(p.uses) {
				arrows = append(arrows, [2]string{p.name, used.name})
			}
		}
		list.paragraph(diagram(arrows))
		isDrawn := len(list.blocks) > 0
		for _, p := range l.parts {
			if p.purpose != "" || !isDrawn {
				list.item(explained(human.Code(p.name), p.purpose))
			}
			c.describePart(s, l, p, home)
		}
		return
	}
	areas := areasOf(l.parts)
	pages := make([]*page, len(areas))
	for i, a := range areas {
		name, heading := a.name, human.Code(a.name)
		if name == "." {
			name, heading = "top level", "Top level"
		}
		pages[i] = c.newPage(c.ids.claim(s.home+"/"+slug(name)), "category", s.Package.Name+": "+name, heading)
		for _, p := range a.parts {
			p.page = pages[i].id
		}
	}
	for i, a := range areas {
		pages[i].section("").citePackage(s).paragraph("Part of the map of " + pages[i].link(human.Code(s.Package.Name), home.id) + ".")
		var names []string
		for _, p := range a.parts {
			c.describePart(s, l, p, pages[i])
			names = append(names, human.Code(p.name))
		}
		if link := home.link(pages[i].heading, pages[i].id); len(l.parts) > maxPartsListed {
			list.item(link + ": " + some(names, maxKeySymbols))
		} else {
			list.paragraph("**" + link + "**")
			for _, p := range a.parts {
				list.item(explained(human.Code(p.name), p.purpose))
			}
		}
	}
}

func (c *composer) describePart(s *source, l *layout, p *part, on *page) {
	text := on.section(human.Code(p.name)).citePackage(s)
	if p.page != "" || sentence(p.purpose) != p.purpose { // else the list above has said it
		text.paragraph(prose(whole(p.purpose)))
	}
	text.explains = p.purpose != ""
	used := slices.DeleteFunc(slices.Clone(p.symbols), func(n *node) bool { return l.uses.counts[n] == 0 })
	if len(used) == 0 {
		used = slices.DeleteFunc(slices.Clone(p.symbols), func(n *node) bool { return !n.IsExported() && n.Doc == "" || isBoundary(n.Symbol) })
	}
	for _, n := range l.uses.most(used, maxKeySymbols) {
		n.page = cmp.Or(n.page, on.id)
		if name := text.name(n); n.Doc == "" && len(n.Params) > 0 {
			text.item(name + ": " + human.Code(brief(n.Symbol)))
		} else {
			text.item(explained(name, n.Doc))
		}
	}
	links := func(set map[*part]bool) (markup []string) {
		for _, other := range sortedParts(set) {
			markup = append(markup, on.link(human.Code(other.name), other.page))
		}
		return markup
	}
	uses := links(p.uses)
	for _, exit := range slices.Sorted(maps.Keys(p.exits)) {
		uses = append(uses, on.link(human.Code(exit), c.atlas[exit]))
	}
	text.labelled("Uses", uses, 2*maxNamed)
	text.labelled("Used by", links(p.usedBy), 2*maxNamed)
}
