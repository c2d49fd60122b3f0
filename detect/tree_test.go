package detect

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

func TestChanges(t *testing.T) {
	root := t.TempDir()
	touch(t, root, "edited.py", "deleted.py", "moved.py", "same.py", "data.bin", "gone.bin")
	write(t, root, "old/__init__.py", "", "old/empty.py", "")
	snapshot, _ := finish(t, scan(t, optionsFor(root), nil))

	write(t, root, "edited.py", "other", "added.py", "new", "data.bin", "other", "new.bin", "", "new/a.py", "", "new/z/__init__.py", "")
	must(t, os.Rename(filepath.Join(root, "moved.py"), filepath.Join(root, "arrived.py")))
	for _, path := range []string{"deleted.py", "gone.bin", "old"} {
		must(t, os.RemoveAll(filepath.Join(root, path)))
	}
	tree := scan(t, optionsFor(root), snapshot)
	expect(t, "pending", pendingOf(tree), "added.py", "arrived.py", "edited.py", "new/a.py", "new/z/__init__.py")
	snapshot, changes := finish(t, tree)
	want := rescan.Changes{
		Added:   []string{"added.py", "new.bin"},
		Changed: []string{"edited.py"},
		Renamed: []rescan.Rename{
			{From: "moved.py", To: "arrived.py"}, {From: "old/empty.py", To: "new/a.py"}, {From: "old/__init__.py", To: "new/z/__init__.py"},
		},
		Deleted:   []string{"deleted.py", "gone.bin"},
		Unchanged: 2,
	}
	if !reflect.DeepEqual(changes, want) {
		t.Fatalf("got %+v\nwant %+v", changes, want)
	}

	tree = scan(t, optionsFor(root), snapshot)
	expect(t, "pending after no change", pendingOf(tree))
	if _, changes = finish(t, tree); !changes.None() || changes.Settled {
		t.Fatalf("after no change: %+v", changes)
	}
}

func TestTouchOnlySettles(t *testing.T) {
	root := t.TempDir()
	touch(t, root, "a.py")
	snapshot, _ := finish(t, scan(t, optionsFor(root), nil))
	must(t, os.Chtimes(filepath.Join(root, "a.py"), time.Time{}, time.Now().Add(-time.Minute)))
	if _, changes := finish(t, scan(t, optionsFor(root), snapshot)); !changes.None() || !changes.Settled {
		t.Fatalf("%+v", changes)
	}
}

func TestFreshFileIsDistrustedUntilItSettles(t *testing.T) {
	root := t.TempDir()
	touch(t, root, "a.py")
	written := time.Unix(0, scan(t, optionsFor(root), nil).Files[0].stat.Changed)
	var snapshot *Snapshot
	for i, step := range []struct {
		age           time.Duration
		read, settled bool
	}{
		{age: 0, read: true},
		{age: 10 * time.Millisecond, read: true},
		{age: 3 * time.Second, read: true, settled: true},
		{age: 4 * time.Second},
	} {
		options := optionsFor(root)
		options.Now = func() time.Time { return written.Add(step.age) }
		tree := scan(t, options, snapshot)
		var changes rescan.Changes
		snapshot, changes = finish(t, tree)
		if read := len(tree.Pending()) > 0; read != step.read || changes.Settled != step.settled {
			t.Fatalf("step %d: read %v, settled %v", i, read, changes.Settled)
		}
	}
}

func TestRacyWindowFollowsTheTimestamps(t *testing.T) {
	now := time.Unix(1000, 500e6)
	if fine := (disk.Stat{Changed: 1000_400_000_001}); !fine.SettledAt(now) {
		t.Error("a fine timestamp is still distrusted after 100 ms")
	}
	if coarse := (disk.Stat{Changed: 999e9}); coarse.SettledAt(now) {
		t.Error("a timestamp in whole seconds is trusted after 1.5 s")
	}
}

func TestFilesThatChangeBetweenScanAndRead(t *testing.T) {
	root := t.TempDir()
	write(t, root, "edited.py", "1", "folder.py", "2", "grown.py", "3", "vanished.py", "4", "was/folder.py", "5")
	options := optionsFor(root)
	options.MaxSourceBytes = 4
	tree := scan(t, options, nil)

	for _, path := range []string{"folder.py", "vanished.py", "was"} {
		must(t, os.RemoveAll(filepath.Join(root, path)))
	}
	write(t, root, "edited.py", "four", "folder.py/a", "", "grown.py", "fives", "was", "")
	var got []string
	for _, i := range tree.Pending() {
		data, err := tree.Read(i)
		must(t, err)
		got = append(got, string(data)+tree.Files[i].Skip.String())
	}
	expect(t, "reads", got, "four", "vanished", "oversized", "vanished", "vanished")
	snapshot, _ := tree.Finish()
	expect(t, "snapshot", pathsOf(snapshot.Files), "edited.py", "grown.py")
	if file := snapshot.Files[0]; file.Digest != fingerprint.Of([]byte("four")) || file.stat.Size != 4 {
		t.Fatalf("edited.py: %+v", file)
	}
}

func TestSizeLimitAppliesToKnownFiles(t *testing.T) {
	root := t.TempDir()
	write(t, root, "a.py", "12345")
	snapshot, _ := finish(t, scan(t, optionsFor(root), nil))
	for _, limit := range []int64{4, 5} {
		options := optionsFor(root)
		options.MaxSourceBytes = limit
		var changes rescan.Changes
		snapshot, changes = finish(t, scan(t, options, snapshot))
		expect(t, "changed", changes.Changed, "a.py")
		if clean, _ := finish(t, scan(t, options, nil)); !reflect.DeepEqual(snapshot, clean) {
			t.Fatalf("limit %d: got %+v, but a clean scan gives %+v", limit, snapshot, clean)
		}
	}
}

func FuzzDecodeSnapshot(f *testing.F) {
	root := f.TempDir()
	touch(f, root, "a.py", "b/c.bin")
	snapshot, _ := finish(f, scan(f, optionsFor(root), nil))
	data := snapshot.Encode()
	for size := range len(data) {
		if _, err := decode(data[:size]); err == nil {
			f.Errorf("a snapshot cut to %d of %d bytes was accepted", size, len(data))
		}
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := decode(data)
		if err != nil {
			return
		}
		if second, err := decode(first.Encode()); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("decoded %+v, then %+v, %v", first, second, err)
		}
	})
}

// BenchmarkUnchanged measures all that detect adds to a run that finds no change,
// on the tree that COMPASS_BENCH_ROOT names or else on a generated one.
func BenchmarkUnchanged(b *testing.B) {
	root := os.Getenv("COMPASS_BENCH_ROOT")
	if root == "" {
		root = b.TempDir()
		for i := range 5000 {
			touch(b, root, fmt.Sprintf("%d/%d/%d.py", i/200, i/12, i))
		}
	}
	options := optionsFor(root)
	options.Explain = false
	options.Languages[0].Extensions = []string{".go", ".py", ".ts"}
	snapshot, _ := finish(b, scan(b, options, nil))
	stored := snapshot.Encode()
	for b.Loop() {
		previous, err := decode(stored)
		must(b, err)
		if _, changes := scan(b, options, previous).Finish(); !changes.None() {
			b.Fatalf("%+v", changes)
		}
	}
}
