package golang

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

//go:embed prelude.txt
var preludeSource []byte

// The prelude's names for the types that Go writes with punctuation. An array is a slice here.
const (
	sliceType   = "sliceOf"
	mapType     = "mapOf"
	channelType = "channelOf"
)

type prelude struct {
	unit *eval.Unit
	// anchored holds the interfaces by the name of their anchor, and methods the methods by their type.
	anchored, methods map[string][]eval.Symbol
}

var (
	preludeOnce   sync.Once
	loadedPrelude prelude
)

func loadPrelude() *prelude {
	p := &loadedPrelude
	preludeOnce.Do(func() {
		p.unit = eval.NewPrelude(extract(preludeSource), rules{})
		p.anchored, p.methods = map[string][]eval.Symbol{}, map[string][]eval.Symbol{}
		for _, id := range p.unit.Facts.Children(facts.Root) {
			s := eval.Symbol{Unit: p.unit, ID: id}
			if receiver := s.Decl().Receiver; receiver != "" {
				p.methods[receiver] = append(p.methods[receiver], s)
			} else if anchor, ok := p.anchorOf(s); ok {
				p.anchored[anchor.Decl().Name] = append(p.anchored[anchor.Decl().Name], s)
			}
		}
	})
	return p
}

// anchorOf lets an interface without methods of its own borrow the anchor of the first that it embeds.
func (p *prelude) anchorOf(s eval.Symbol) (eval.Symbol, bool) {
	file := p.unit.Facts
	anchor, ok := anchorOf(s)
	if bases := s.Decl().Bases; !ok && len(bases) > 0 && s.Decl().Kind == facts.Interface {
		name := file.Text(file.Expr(file.Expr(bases[0]).X))
		return p.anchorOf(eval.Symbol{Unit: p.unit, ID: file.Named(facts.Root, facts.Hash(name))[0]})
	}
	return anchor, ok
}

func (rules) Prelude() *eval.Unit { return loadPrelude().unit }

func preludeMethods(of eval.Symbol) []eval.Symbol { return loadPrelude().methods[of.Decl().Name] }

// memberName returns the name that a declaration has in its package.
func memberName(s eval.Symbol) string {
	name := s.Decl().Name
	if s.Unit.IsPrelude() {
		return name[strings.LastIndexByte(name, '_')+1:]
	}
	return name
}
