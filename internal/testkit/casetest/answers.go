package casetest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/model"
)

// A Refresher is engine.Refresh, or the same method of an engine.Resident.
type Refresher func(context.Context, engine.Options) (*model.View, *engine.Result, error)

// Answers refreshes the project, and returns all that a query could then learn, as text.
func (p *Project) Answers(refresh Refresher) (string, *engine.Result) {
	p.t.Helper()
	view, result, err := refresh(context.Background(), p.Options)
	p.must(err)
	defer func() { p.must(view.Index.Close()) }()
	if len(result.Warnings) > 0 {
		p.t.Fatalf("warnings: %q", result.Warnings)
	}

	var text strings.Builder
	x := view.Index
	fmt.Fprintln(&text, view.Languages)
	for n := range index.Node(x.Len()) {
		s := x.Symbol(n)
		byID, _ := x.ByID(s.ID)
		fmt.Fprintln(&text, n, s.ID, *s.NodeTraits, s.Label, s.Signature, s.Doc, s.Line, s.EndLine, s.UnresolvedCalls, byID, slices.Collect(x.Named(s.Name)))
		describe := func(l index.Link) {
			weight, lines := l.Sites()
			fmt.Fprintln(&text, "  link", l.Source, l.Target, *l.LinkTraits, weight, lines)
		}
		x.Incoming([]index.Node{n}, describe)
		x.Outgoing([]index.Node{n}, describe)
	}
	return text.String(), result
}

// Clean returns what a clean build of the project answers and publishes.
func (p *Project) Clean() (answers string, published map[string]string) {
	p.t.Helper()
	clean := *p
	clean.Options.Out, clean.Options.Force = filepath.Join(p.scratch, "clean"), true
	defer func() { p.must(os.RemoveAll(clean.Options.Out)) }()
	answers, _ = clean.Answers(engine.Refresh) // a first refresh publishes too
	return answers, clean.Published()
}

// MatchAnswers refreshes the project, and fails unless the answers are the wanted ones.
func (p *Project) MatchAnswers(step string, refresh Refresher, want string) *engine.Result {
	p.t.Helper()
	got, result := p.Answers(refresh)
	p.MatchText(step, got, want)
	return result
}

// MatchText fails unless two texts from Answers are the same.
func (p *Project) MatchText(step, got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Fatalf("after %s, the index differs\nextra:\n%smissing:\n%s", step, linesOnlyIn(got, want), linesOnlyIn(want, got))
	}
}
