package codeindex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin/probe"
)

// An edge joins two selected symbols.
type edge struct {
	Type     string `yaml:"type"`
	From     string `yaml:"from"`
	To       string `yaml:"to"`
	FromPage string `yaml:"from_page"`
	ToPage   string `yaml:"to_page"`
	Origin   string `yaml:"origin"`
}

func compareEdges(a, b edge) int {
	return cmp.Or(strings.Compare(a.FromPage, b.FromPage), strings.Compare(a.From, b.From), strings.Compare(a.Type, b.Type), strings.Compare(a.To, b.To))
}

// An external is a package, or another module, that a source uses.
type external struct {
	Unit   string `yaml:"unit"`
	Source string `yaml:"source"`
	Kind   string `yaml:"kind"`
	Target string `yaml:"target"`
	Page   string `yaml:"page,omitempty"`
}

// Relations is the receipt of a unit's edges. Each that was detected is emitted, or omitted for one reason.
type Relations struct {
	Detected int `json:"detected"`
	Emitted  int `json:"emitted"`
	Omitted  struct {
		External   int `json:"external"`
		Unselected int `json:"unselected"`
		Ambiguous  int `json:"ambiguous"`
	} `json:"omitted"`
	// Coverage is complete, partial where some calls or files were not understood, or unknown
	// where nothing looked for relations.
	Coverage        string `json:"coverage"`
	UnresolvedCalls int    `json:"unresolvedCalls"`
}

func (c *composer) isSelected(n *node) bool {
	return n != nil && n.top.page != "" && (n.cited || n.IsExported() || !c.unit.promisesExports())
}

func (c *composer) edges() (receipt Relations, edges []edge, externals []external) {
	type identity struct {
		relation string
		from, to *node
	}
	emitted := map[identity]bool{}
	judge := func(f flow, origin string) {
		key := identity{f.Type, f.from.node, f.to.node}
		switch receipt.Detected++; {
		case f.to.source == nil || f.from.source == nil:
			receipt.Omitted.External++
		case f.Ambiguous || key.from != nil && key.from.shared || key.to != nil && key.to.shared:
			receipt.Omitted.Ambiguous++
		case !c.isSelected(key.from) || !c.isSelected(key.to):
			receipt.Omitted.Unselected++
		case emitted[key]:
			receipt.Detected--
		default:
			emitted[key] = true
			edges = append(edges, edge{
				f.Type, locator(key.from.path(), key.from.QualifiedName), locator(key.to.path(), key.to.QualifiedName),
				key.from.top.page, key.to.top.page, origin,
			})
		}
	}
	for _, f := range c.adapted.flows {
		judge(f, "source-backed-explicit")
	}
	looked, partial := len(c.adapted.flows) > 0, false
	for _, s := range c.sources {
		targets := map[external]bool{}
		for _, f := range s.flows {
			judge(f, "extracted")
			if f.to.external != "" && f.Type != plugin.DependsOn {
				targets[external{c.unit.Name, s.Path, "package", f.to.external, ""}] = true
			} else if f.to.source == nil && f.to.exit != "" {
				targets[external{c.unit.Name, s.Path, "module", f.to.exit, c.atlas[f.to.exit]}] = true
			}
		}
		externals = append(externals, slices.SortedFunc(maps.Keys(targets), func(a, b external) int {
			return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Target, b.Target))
		})...)
		searched := s.Relations != nil && slices.ContainsFunc(s.Files, func(f plugin.File) bool { return !probe.MayRead(f.Path) })
		looked, partial = looked || searched, partial || !searched || len(s.Unparsed) > 0
		for i := range s.Files {
			receipt.UnresolvedCalls += s.Files[i].UnresolvedCalls
			partial = partial || s.Files[i].Problem != ""
		}
	}
	switch receipt.Emitted = len(edges); {
	case !looked:
		receipt.Coverage = unknown
	case partial || receipt.UnresolvedCalls > 0:
		receipt.Coverage = "partial"
	default:
		receipt.Coverage = "complete"
	}
	slices.SortFunc(edges, compareEdges)
	return receipt, edges, externals
}
