package resolve

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A bench is the stage over memory, with Go sources.
type bench struct {
	t     *testing.T
	files map[string]string
	state []byte

	mu     sync.Mutex
	blobs  map[fingerprint.Digest][]byte
	facts  map[fingerprint.Key]*facts.File
	loads  int
	calls  map[string][]string // by file, the targets
	limits map[string][]facts.Diagnostic
	broken error
}

func newBench(t *testing.T) *bench {
	return &bench{
		t: t, files: map[string]string{}, calls: map[string][]string{}, limits: map[string][]facts.Diagnostic{},
		blobs: map[fingerprint.Digest][]byte{}, facts: map[fingerprint.Key]*facts.File{},
	}
}

func (b *bench) Get(digest fingerprint.Digest) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if data, ok := b.blobs[digest]; ok {
		return data, nil
	}
	return nil, errors.New("no such blob")
}

func (b *bench) Put(data []byte) (fingerprint.Digest, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.blobs[fingerprint.Of(data)] = data
	return fingerprint.Of(data), nil
}

// update returns the cause for each file that was resolved. It then drops the
// blobs that the new state doesn't admit to needing.
func (b *bench) update() (map[string]string, error) {
	languages := all.Languages()
	golang := languages[slices.IndexFunc(languages, func(l *lang.Language) bool { return l.Name == "go" })]
	in := Input{Languages: languages, Blobs: b, Workers: 3}
	for _, path := range slices.Sorted(maps.Keys(b.files)) {
		key := fingerprint.For("facts").Text("text", b.files[path]).Key()
		b.facts[key] = golang.Extract([]byte("package p\n" + b.files[path]))
		in.Sources = append(in.Sources, Source{path, golang, key})
	}
	causes := map[string]string{}
	b.loads = 0
	in.Facts = func(key fingerprint.Key) (*facts.File, error) {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.loads++; b.loads > 2 && b.broken != nil {
			return nil, b.broken
		}
		return b.facts[key], nil
	}
	in.Resolved = func(r Result) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		path := in.Sources[r.Source].Path
		causes[path], b.calls[path], b.limits[path] = r.Cause, nil, r.Diagnostics
		for _, link := range r.Fragment.Links {
			if link.Relation == graphdoc.Calls {
				b.calls[path] = append(b.calls[path], link.Target)
			}
		}
		return nil
	}
	state, err := Update(context.Background(), b.state, in)
	if err != nil {
		return causes, err
	}
	b.state = state
	reachable, err := Reachable(state)
	maps.DeleteFunc(b.blobs, func(d fingerprint.Digest, _ []byte) bool { return !slices.Contains(reachable, d) })
	return causes, err
}

func (b *bench) expect(paths ...string) map[string]string {
	b.t.Helper()
	causes, err := b.update()
	if got := slices.Sorted(maps.Keys(causes)); err != nil || !slices.Equal(got, paths) {
		b.t.Fatalf("resolved %q with the error %v, want %q", causes, err, paths)
	}
	return causes
}

func TestOnlyAskersAreResolved(t *testing.T) {
	b := newBench(t)
	b.files = map[string]string{"lib.go": "func A() {}\nfunc B() {}", "a.go": "func a() { A() }", "b.go": "func b() { B(); C() }"}
	b.expect("a.go", "b.go", "lib.go")
	b.expect()

	b.files["lib.go"] = "\n// B moved.\nfunc B() { A() }\nfunc A() {}\nfunc New() {}"
	b.expect("lib.go")

	b.files["lib.go"] = "func A() int { return 1 }\nfunc B() {}"
	if cause := b.expect("a.go", "lib.go")["a.go"]; cause != "it looked up A in lib.go, which changed" {
		t.Errorf("the cause is %q", cause)
	}

	b.files["c.go"] = "func C() {}"
	b.expect("b.go", "c.go")
	delete(b.files, "lib.go")
	b.expect("a.go", "b.go")
	if want := []string{"c.go#C"}; !slices.Equal(b.calls["b.go"], want) {
		t.Errorf("b.go calls %q, want %q", b.calls["b.go"], want)
	}

	// b.go stops asking for C, so C no longer concerns it.
	b.files["b.go"] = "func b() {}"
	b.expect("b.go")
	delete(b.files, "c.go")
	b.expect()
}

func TestAnEditLoadsLittleOfAProjectThatGrew(t *testing.T) {
	b := newBench(t)
	b.files = map[string]string{"first.go": "func First() {}", "user.go": "func use() { First() }"}
	b.expect("first.go", "user.go")
	for i := range 300 {
		b.files[fmt.Sprintf("f%d.go", i)] = fmt.Sprintf("func F%d() { F%d() }", i, (i+1)%300)
	}
	if causes, err := b.update(); err != nil || len(causes) != 300 {
		t.Fatalf("resolved %d files with the error %v", len(causes), err)
	}
	if s, _ := decodeState(b.state); len(s.askers) < 100 {
		t.Errorf("the index has %d shards", len(s.askers))
	}
	b.files["first.go"] = "func First(n int) { F7() }"
	b.expect("first.go", "user.go")
	if b.loads != 4 {
		t.Errorf("loaded the facts of %d files, want first.go twice, user.go and f7.go", b.loads)
	}
}

func TestAFailedLoadIsNoAbsentFile(t *testing.T) {
	b := newBench(t)
	b.files = map[string]string{"lib.go": "func A() {}", "a.go": "func a() {}"}
	b.expect("a.go", "lib.go")
	b.files["a.go"], b.broken = "func a() { A() }", errors.New("damaged")
	if causes, err := b.update(); !errors.Is(err, b.broken) || len(causes) > 0 {
		t.Errorf("resolved %q with the error %v", causes, err)
	}
}

func TestTooManyCandidatesAreNoAnswer(t *testing.T) {
	b := newBench(t)
	b.files["user.go"] = "func use() { twin() }"
	for twins, want := range map[int]int{100: 100, 101: 0} {
		delete(b.files, "twin100.go")
		for i := range twins {
			b.files[fmt.Sprintf("twin%d.go", i)] = "func twin() {}"
		}
		if _, err := b.update(); err != nil || len(b.calls["user.go"]) != want {
			t.Errorf("%d twins give %d links and the error %v", twins, len(b.calls["user.go"]), err)
		}
		if reported := len(b.limits["user.go"]) > 0; reported != (want == 0) {
			t.Errorf("%d twins give the diagnostics %v", twins, b.limits["user.go"])
		}
	}
}

func TestALimitIsReported(t *testing.T) {
	var chain strings.Builder
	chain.WriteString("package p\nfunc use() { v0.M() }\n")
	for i := range 5000 {
		fmt.Fprintf(&chain, "var v%d = v%d\n", i, i+1)
	}
	languages := all.Languages()
	golang := languages[slices.IndexFunc(languages, func(l *lang.Language) bool { return l.Name == "go" })]
	var result Result
	_, err := Update(context.Background(), nil, Input{
		Sources: []Source{{Path: "a.go", Language: golang}}, Blobs: newBench(t),
		Facts:    func(fingerprint.Key) (*facts.File, error) { return golang.Extract([]byte(chain.String())), nil },
		Resolved: func(r Result) error { result = r; return nil },
	})
	if err != nil || len(result.Diagnostics) != 1 || result.Diagnostics[0].Line != 2 || result.Calls.Unresolved != 1 {
		t.Errorf("got %+v and %+v with the error %v", result.Diagnostics, result.Calls, err)
	}
}

func FuzzDecodeState(f *testing.F) {
	b := newBench(nil)
	b.files["a.go"] = "func a() { A() }"
	if _, err := b.update(); err != nil {
		f.Fatal(err)
	}
	f.Add(b.state)
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, err := decodeState(data); err == nil && len(data) > 0 {
			if _, err := decodeState(s.encode()); err != nil {
				t.Errorf("what was decoded doesn't decode again: %v", err)
			}
		}
	})
}

func FuzzPostings(f *testing.F) {
	f.Add(encodePostings([]posting{0, 1, 1 << idBits, 2<<idBits | 7, 3<<idBits | 7, 3<<idBits | 900, math.MaxUint64}))
	f.Fuzz(func(t *testing.T, data []byte) {
		postings, err := appendPostings(nil, data)
		if err != nil {
			return
		}
		slices.Sort(postings)
		if again, err := appendPostings(nil, encodePostings(postings)); err != nil || !slices.Equal(again, postings) {
			t.Errorf("%x came back as %x, with the error %v", postings, again, err)
		}
	})
}
