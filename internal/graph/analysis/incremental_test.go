package analysis_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
)

// A session updates one tree, and keeps only the blobs that its state reaches.
type session struct {
	merged  []byte
	blobs   *graphtest.Blobs
	state   []byte
	files   []analysis.File
	options analysis.Options
}

func newSession() *session { return &session{blobs: graphtest.NewBlobs()} }

func (s *session) update(t testing.TB, p graphtest.Project) (*analysis.Result, error) {
	files, err := p.Store(s.blobs)
	if err != nil {
		return nil, err
	}
	shared, merged, err := analysis.MergeShared(t.Context(), s.merged, files, s.blobs)
	if err != nil {
		return nil, err
	}
	clear(s.blobs.Reads)
	result, next, err := analysis.Update(t.Context(), s.state, analysis.Input{Files: files, Blobs: s.blobs, Shared: merged, Options: s.options})
	if err != nil {
		return nil, err
	}
	if s.merged = merged; shared != result.Shared {
		t.Fatal("MergeShared and Update disagree")
	}
	s.state, s.files = next, files
	live, err := analysis.Reachable(next, s.blobs.Get)
	for _, file := range files {
		live = append(live, file.Fragment, file.Topology)
	}
	kept := map[fingerprint.Digest][]byte{}
	for _, digest := range live {
		kept[digest] = s.blobs.Values[digest]
	}
	s.blobs.Values = kept
	return result, err
}

func (s *session) mustUpdate(t testing.TB, p graphtest.Project) *analysis.Result {
	t.Helper()
	result, err := s.update(t, p)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// randomLink favours links within a file, then within a folder.
func randomLink(random *rand.Rand, folders, files, symbols int) string {
	folder, file := random.IntN(folders), random.IntN(files)
	path := func() string {
		return fmt.Sprintf("d%d/f%d%s%s", folder, file, []string{"", "", "", "_test", "_gen"}[file%5], []string{".go", ".py"}[folder%2])
	}
	from := path()
	switch random.IntN(8) {
	case 0:
		folder = random.IntN(folders)
		fallthrough
	case 1, 2, 3:
		file = random.IntN(files)
	}
	switch random.IntN(12) {
	case 0:
		return fmt.Sprintf("%s imports:%s %s", from, []string{"", "type", "function"}[random.IntN(3)], path())
	case 2:
		return fmt.Sprintf("%s#main contains %s#s%d", from, path(), random.IntN(symbols))
	case 1:
		return fmt.Sprintf("%s imports external:x/p%d", from, random.IntN(5))
	}
	relation := []string{"calls", "calls", "references:value", "implements"}[random.IntN(4)]
	return fmt.Sprintf("%s#s%d %s %s#s%d", from, random.IntN(symbols), relation, path(), random.IntN(symbols))
}

func randomLinks(random *rand.Rand, count, folders, files, symbols int) (lines []string) {
	for range count {
		lines = append(lines, randomLink(random, folders, files, symbols))
	}
	return lines
}

func parse(lines []string) graphtest.Project { return graphtest.Parse(strings.Join(lines, "\n")) }

func TestAnyHistoryGivesTheCleanResult(t *testing.T) {
	divided := false
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 1))
		lines := randomLinks(random, 100+300*int(seed), 4, 6, 25)
		warm := newSession()
		for step := range 30 {
			file, _, _ := strings.Cut(strings.Fields(lines[random.IntN(len(lines))])[0], "#")
			switch random.IntN(8) {
			case 0:
				lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, file) })
			case 1:
				for i := range lines {
					lines[i] = strings.ReplaceAll(lines[i], file, fmt.Sprintf("moved/m%d.py", step))
				}
			case 2:
				warm.options = analysis.Options{NoCluster: random.IntN(5) == 0, Resolution: random.Float64() * 3, ExcludeHubs: float64(random.IntN(2) * 90)}
			case 3:
				lines = lines[1:]
			case 4: // nothing
			default:
				lines = append(lines, randomLinks(random, 1+random.IntN(20), 4, 6, 25)...)
			}
			clean := newSession()
			clean.options = warm.options
			got, want := warm.mustUpdate(t, parse(lines)), clean.mustUpdate(t, parse(lines))
			got.Reused = false
			if !reflect.DeepEqual(got, want) || !slices.Equal(warm.state, clean.state) {
				t.Fatalf("seed %d, step %d: after a history\n%+v\nbut clean\n%+v", seed, step, got, want)
			}
			divided = divided || slices.ContainsFunc(got.Files, func(f analysis.FileInfo) bool { return f.Membership.Each != nil })
		}
	}
	if !divided {
		t.Error("no file was ever divided between communities, so refinement went untested")
	}
}

func TestPositionsAndOrderAreNotTopology(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := randomLinks(random, 400, 3, 4, 10)
	s := newSession()
	s.mustUpdate(t, parse(lines))
	before := s.files

	random.Shuffle(len(lines), reflect.Swapper(lines))
	moved := parse(lines)
	for _, f := range moved {
		f.Nodes[len(f.Nodes)-1].Doc = "A new comment."
	}
	if !s.mustUpdate(t, moved).Reused {
		t.Error("analysis ran again")
	}
	if s.files[0].Fragment == before[0].Fragment {
		t.Error("the fragment did not change, so this shows nothing")
	}
}

func TestAnEditReadsFewTopologies(t *testing.T) {
	lines := randomLinks(rand.New(rand.NewPCG(1, 3)), 12000, 100, 5, 6)
	for folder := range 100 {
		lines = append(lines, fmt.Sprintf("d%d/user.py#f calls common.py#print", folder))
	}
	s := newSession()
	s.mustUpdate(t, parse(lines))
	s.mustUpdate(t, parse(append(lines, "common.py#added calls common.py#print")))
	topologies := 0
	for _, file := range s.files {
		topologies += s.blobs.Reads[file.Topology]
		if s.blobs.Reads[file.Fragment] > 0 {
			t.Errorf("read the fragment of %s", file.Path)
		}
	}
	if topologies > 40 {
		t.Errorf("read %d of %d topologies", topologies, len(s.files))
	}
}

func TestBrokenGraphsAreRefused(t *testing.T) {
	const text = "a.py#f calls b.py#g\na.py#f calls a.py#h\nb.py imports external:x/p\nc.go imports d.py"
	addLink := func(target string) func(graphtest.Project) {
		return func(p graphtest.Project) {
			p["a.py"].Links = append(p["a.py"].Links, graphdoc.Link{Source: "a.py#f", Target: target, Relation: "calls"})
		}
	}
	addNode := func(n graphdoc.Node) func(graphtest.Project) {
		return func(p graphtest.Project) { p["a.py"].Nodes = append(p["a.py"].Nodes, n) }
	}
	tests := map[string]struct {
		damage            func(graphtest.Project)
		missing, conflict string
	}{
		"no such local symbol": {damage: addLink("a.py#nope"), missing: "a.py#nope"},
		"no such symbol":       {damage: addLink("b.py#nope"), missing: "b.py#nope"},
		"no such file":         {damage: addLink("z.py#g"), missing: "z.py#g"},
		"no such package":      {damage: addLink("package:z"), missing: "package:z"},
		"used file deleted":    {damage: func(p graphtest.Project) { delete(p, "b.py") }, missing: "b.py#g"},
		"imported file gone":   {damage: func(p graphtest.Project) { delete(p, "d.py") }, missing: "d.py"},
		"used symbol deleted":  {damage: func(p graphtest.Project) { p["b.py"] = &graphdoc.Fragment{Nodes: p["b.py"].Nodes[:1]} }, missing: "b.py#g"},
		"placeholder deleted":  {damage: func(p graphtest.Project) { p["b.py"].SharedNodes = nil }, missing: "external:x/p"},
		"package deleted":      {damage: func(p graphtest.Project) { p["c.go"].SharedNodes = nil }, missing: "package:."},
		"one ID twice":         {damage: addNode(graphdoc.Node{ID: "a.py#f", Kind: "class"}), conflict: "a.py#f"},
		"another file's ID":    {damage: addNode(graphdoc.Node{ID: "b.py#g"}), conflict: "b.py#g"},
		"shared as two kinds": {damage: func(p graphtest.Project) {
			p["a.py"].SharedNodes = []graphdoc.Node{{ID: "external:x/p", Kind: "package"}}
		}, conflict: "external:x/p"},
	}
	for name, test := range tests {
		warm := newSession()
		warm.mustUpdate(t, graphtest.Parse(text))
		for mode, s := range map[string]*session{"warm": warm, "clean": newSession()} {
			p := graphtest.Parse(text)
			test.damage(p)
			_, err := s.update(t, p)
			var missing *fragment.MissingEndError
			var conflict *fragment.ConflictError
			refused := errors.As(err, &missing) && missing.End == test.missing || errors.As(err, &conflict) && conflict.ID == test.conflict
			if !refused {
				t.Errorf("%s, %s: got %v", name, mode, err)
			}
		}
	}
}

func TestOnlyTrueDuplicatesMerge(t *testing.T) {
	p := graphtest.Parse(`
		a.py#f calls a.py#g
		a.py#f calls a.py#g
		a.py#g calls a.py#f
		a.py#f references:value a.py#g
		a.py#f references:of_type a.py#g`)
	p["a.py"].Nodes = append(p["a.py"].Nodes, p["a.py"].Nodes[1])
	if result := newSession().mustUpdate(t, p); result.Nodes != 3 || result.Links != 2+4 {
		t.Errorf("%d nodes and %d links", result.Nodes, result.Links)
	}
	if call := p["a.py"].Links[2]; call.Weight != 2 || !slices.Equal(call.Lines, []int{3, 4}) {
		t.Errorf("the joined call is %+v", call)
	}
}

// The store checks its values, so this is the second line of defence.
func TestDamagedBlobsNeverPanic(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 4))
	lines := randomLinks(random, 400, 2, 3, 40)
	base := newSession()
	base.mustUpdate(t, parse(lines))
	digests := slices.SortedFunc(maps.Keys(base.blobs.Values), func(a, b fingerprint.Digest) int { return slices.Compare(a[:], b[:]) })
	edited := parse(append(lines, "new.py#f calls d0/f0.go#s1"))
	files, err := edited.Store(base.blobs)
	if err != nil {
		t.Fatal(err)
	}
	noticed := 0
	for range 600 {
		s := &session{blobs: graphtest.NewBlobs(), state: base.state}
		maps.Copy(s.blobs.Values, base.blobs.Values)
		digest := digests[random.IntN(len(digests))]
		data := slices.Clone(s.blobs.Values[digest])
		data[random.IntN(len(data))] = byte(random.Uint32())
		s.blobs.Values[digest] = data
		if _, _, err = analysis.Update(t.Context(), s.state, analysis.Input{Files: files, Blobs: s.blobs}); errors.Is(err, wire.ErrMalformed) {
			noticed++
		}
	}
	if noticed == 0 {
		t.Error("no damage was ever noticed")
	}
}

func BenchmarkUpdate(b *testing.B) {
	lines := randomLinks(rand.New(rand.NewPCG(1, 5)), 500_000, 300, 15, 34)
	s := newSession()
	s.mustUpdate(b, parse(lines))
	edited, err := parse(append(lines, "d0/f0.go#added calls d0/f1.go#s1")).Store(s.blobs)
	if err != nil {
		b.Fatal(err)
	}
	for name, state := range map[string][]byte{"cold": nil, "edit": s.state} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := analysis.Update(b.Context(), state, analysis.Input{Files: edited, Blobs: s.blobs}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
