package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

// A site is an output folder with one artifact, "data", and its manifest.
type site struct {
	dir     string
	layout  Layout
	renders atomic.Int64
}

func (s *site) request(texts ...string) Request {
	artifact := Artifact{Name: "data"}
	for _, text := range texts {
		piece := Literal(text)
		render := piece.Render
		piece.Render = func(dst []byte) ([]byte, error) { s.renders.Add(1); return render(dst) }
		artifact.Pieces = append(artifact.Pieces, piece)
	}
	return Request{
		Dir: s.dir, Artifacts: []Artifact{artifact}, Previous: s.layout, Workers: 3,
		Manifest: func(written []Summary) Artifact {
			return Artifact{Name: "manifest", Pieces: []Piece{Literal(fmt.Sprint(written[0].Digest, written[0].Size))}}
		},
	}
}

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func (s *site) read(t failer, name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	must(t, err)
	return string(data)
}

// publish checks the files, and returns how many of the pieces were rendered.
func (s *site) publish(t failer, texts ...string) (rendered int, changes []Change) {
	t.Helper()
	s.renders.Store(0)
	outcome, err := Publish(context.Background(), s.request(texts...))
	must(t, err)
	s.layout, err = DecodeLayout(outcome.Layout.Encode())
	must(t, err)
	s.expect(t, texts...)
	return int(s.renders.Load()), outcome.Changes
}

func (s *site) expect(t failer, texts ...string) {
	t.Helper()
	want := strings.Join(texts, "")
	if got := s.read(t, "data"); got != want {
		t.Fatalf("data is %.80q, want %.80q", got, want)
	}
	if got, want := s.read(t, "manifest"), fmt.Sprint(fingerprint.Of([]byte(want)), len(want)); got != want {
		t.Fatalf("manifest is %q, want %q", got, want)
	}
	if entries, _ := os.ReadDir(s.dir); len(entries) != 2 {
		t.Fatalf("the folder holds %v", entries)
	}
}

func TestOnlyNewPiecesAreRendered(t *testing.T) {
	s := &site{dir: t.TempDir()}
	pool := []string{"", "a", "bb", strings.Repeat("c", batchBytes/3), strings.Repeat("d", batchBytes+1)}
	for i := range 30 {
		pool = append(pool, fmt.Sprint("line ", i, "\n"))
	}
	var last []string
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.SampledFrom(pool), 1, 40).Draw(t, "pieces")
		want := 0
		for _, text := range texts {
			if !slices.Contains(last, text) {
				want++
			}
		}
		last = texts
		if rendered, _ := s.publish(t, texts...); rendered != want {
			t.Fatalf("rendered %d pieces, want %d", rendered, want)
		}
	})
}

func TestRightBytesAreLeftAlone(t *testing.T) {
	s := &site{dir: t.TempDir()}
	s.publish(t, "ab", "c")
	if _, changes := s.publish(t, "a", "bc"); changes != nil {
		t.Errorf("other pieces with the same bytes: %v", changes)
	}
	s.layout = Layout{}
	if _, changes := s.publish(t, "abc"); changes != nil {
		t.Errorf("no layout, but the same bytes: %v", changes)
	}
}

func TestAnEditedFileIsNeverCopiedFrom(t *testing.T) {
	s := &site{dir: t.TempDir()}
	s.publish(t, "one", "two")
	must(t, os.WriteFile(filepath.Join(s.dir, "data"), []byte("onetwO"), 0o666))
	if damaged, _ := s.layout.Check(s.dir); !slices.Equal(damaged, []string{"data"}) {
		t.Errorf("Check found %v", damaged)
	}
	if rendered, _ := s.publish(t, "one", "two"); rendered != 2 {
		t.Errorf("rendered %d pieces, want both", rendered)
	}
}

func TestDamageThatKeepsTheStatFailsAPiecesChecksum(t *testing.T) {
	for _, texts := range [][]string{{"one", "two", "three"}, {"one", "two", ""}} {
		s := &site{dir: t.TempDir()}
		s.publish(t, "one", "two")
		path := filepath.Join(s.dir, "data")
		must(t, os.WriteFile(path, []byte("onetwO"), 0o666))
		var err error
		s.layout.files[0].stamp, err = disk.Stamp(path)
		must(t, err)
		if rendered, _ := s.publish(t, texts...); rendered != 2 {
			t.Errorf("rendered %d pieces, want the damaged one and the new one", rendered)
		}
	}
}

func TestATouchedFileIsReadOnce(t *testing.T) {
	s := &site{dir: t.TempDir()}
	s.publish(t, "one")
	must(t, os.WriteFile(filepath.Join(s.dir, "data"), []byte("one"), 0o666))
	for _, want := range []bool{true, false} {
		if damaged, restamped := s.layout.Check(s.dir); damaged != nil || restamped != want {
			t.Errorf("Check = %v, %v; want nothing, %v", damaged, restamped, want)
		}
	}
}

func TestAFailedRenderChangesNothing(t *testing.T) {
	s := &site{dir: t.TempDir()}
	s.publish(t, "old")
	request, broken := s.request(slices.Repeat([]string{"new"}, 500)...), errors.New("broken")
	request.Artifacts[0].Pieces[100].Render = func([]byte) ([]byte, error) { return nil, broken }
	if _, err := Publish(context.Background(), request); !errors.Is(err, broken) {
		t.Errorf("error is %v", err)
	}
	s.expect(t, "old")
}

func TestTheManifestIsSwitchedLastAndAfterEverySync(t *testing.T) {
	s := &site{dir: t.TempDir()}
	request := s.request("text")
	var steps []string
	var mutex sync.Mutex
	request.Before = func(operation, path string) error {
		mutex.Lock()
		defer mutex.Unlock()
		switch operation {
		case "sync":
			steps = append(steps, operation)
		case "rename":
			steps = append(steps, operation+" "+filepath.Base(path))
		}
		return nil
	}
	_, err := Publish(context.Background(), request)
	must(t, err)
	if want := []string{"sync", "sync", "rename data", "rename manifest"}; !slices.Equal(steps, want) {
		t.Errorf("steps are %q, want %q", steps, want)
	}
}

func FuzzDecodeLayout(f *testing.F) {
	s := &site{dir: f.TempDir()}
	s.publish(f, "one", "two")
	f.Add(s.layout.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		layout, err := DecodeLayout(data)
		if err != nil {
			return
		}
		again, err := DecodeLayout(layout.Encode())
		if err != nil || !reflect.DeepEqual(layout, again) {
			t.Errorf("%v became %v, %v", layout, again, err)
		}
	})
}

// BenchmarkSplice changes one piece in 128 MiB.
func BenchmarkSplice(b *testing.B) {
	s := &site{dir: b.TempDir()}
	request, filler := s.request(), bytes.Repeat([]byte("x"), 32<<10)
	for i := range 4096 {
		request.Artifacts[0].Pieces = append(request.Artifacts[0].Pieces, Piece{
			Key:    fingerprint.For("piece").Int("index", int64(i)).Key(),
			Render: func(dst []byte) ([]byte, error) { return append(dst, filler...), nil },
		})
	}
	edits := 0
	edit := func() {
		edits++
		request.Artifacts[0].Pieces[100] = Literal(fmt.Sprint(edits))
		outcome, err := Publish(context.Background(), request)
		must(b, err)
		request.Previous = outcome.Layout
	}
	edit()
	b.SetBytes(128 << 20)
	for b.Loop() {
		edit()
	}
}
