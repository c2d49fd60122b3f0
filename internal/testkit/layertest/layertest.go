// Package layertest builds small projects with layers, for the tests of their sources.
package layertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// A Project is a tree, and after Build its graph.
type Project struct {
	*casetest.Project
	Graph    *graphdoc.Graph
	Manifest *graphdoc.Manifest
	t        *testing.T
}

// New returns a project with the files of a txtar archive.
func New(t *testing.T, archive string) *Project {
	p := &Project{Project: casetest.NewProject(t), t: t}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
	return p
}

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Tree scans the project.
func (p *Project) Tree() *layer.Tree {
	tree, err := engine.Scan(p.t.Context(), p.Options)
	p.Must(err)
	return tree
}

// Stored loads a layer.
func (p *Project) Stored(name string) *graphdoc.Layer {
	l, err := layer.Load(p.Options.Root, name)
	p.Must(err)
	return l
}

// Store takes what a source returned, saves it, and builds.
func (p *Project) Store(l *graphdoc.Layer, err error) {
	p.t.Helper()
	p.Must(err)
	p.Must(layer.Save(p.Options.Root, l))
	p.Build()
}

// Build updates the project, and holds it against a clean build.
func (p *Project) Build() {
	p.t.Helper()
	p.MatchClean("a change")
	var err error
	p.Graph, p.Manifest, err = graphdoc.Read(p.Options.Out)
	p.Must(err)
}

// Expect takes the starts of records, and after a "!" of those that must be absent. A
// node reads "ID KIND SIGNATURE", and a link "SOURCE RELATION TARGET CONTEXT/CONFIDENCE/RULE LINES".
func (p *Project) Expect(wanted ...string) {
	p.t.Helper()
	var records []string
	for _, n := range p.Graph.Nodes {
		records = append(records, fmt.Sprint(n.ID, " ", n.Kind, " ", n.Signature))
	}
	for _, l := range p.Graph.Links {
		records = append(records, fmt.Sprintf("%s %s %s %s/%s/%s %v", l.Source, l.Relation, l.Target, l.Context, l.Confidence, l.Rule, l.Lines))
	}
	var wrong []string
	for _, want := range wanted {
		start, absent := strings.CutPrefix(want, "!")
		if slices.ContainsFunc(records, func(record string) bool { return strings.HasPrefix(record, start) }) == absent {
			wrong = append(wrong, want)
		}
	}
	if len(wrong) > 0 {
		p.t.Errorf("%q don't hold in\n%s", wrong, strings.Join(records[:min(len(records), 200)], "\n"))
	}
}
