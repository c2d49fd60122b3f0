package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/compass-graph/compass/engine"
)

const diskBytes = 4 << 20

// onSmallDisk puts the output folder on a file system of its own.
func onSmallDisk(t *testing.T) (f fixture, disk string) {
	f, disk = newFixture(t), t.TempDir()
	if err := unix.Mount("tmpfs", disk, "tmpfs", 0, fmt.Sprint("size=", diskBytes)); err != nil {
		t.Skipf("can't mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { must(t, unix.Unmount(disk, unix.MNT_DETACH)) })
	f.Options.Out = filepath.Join(disk, "out")
	f.Update()
	return f, disk
}

func TestAFullDisk(t *testing.T) {
	f, disk := onSmallDisk(t)
	filler := filepath.Join(disk, "filler")
	for round := 0; ; round++ {
		f.edit(round)
		before, after := f.Published(), f.clean()
		var s unix.Statfs_t
		must(t, unix.Statfs(disk, &s))
		left := round * round * 8 << 10
		must(t, os.WriteFile(filler, make([]byte, int(s.Bavail)*int(s.Bsize)-left), 0o666))
		_, err := engine.Build(context.Background(), f.Options)
		if err == nil && round > 0 {
			f.Match("room enough", after)
			return
		}
		f.expectFailure(err, unix.ENOSPC)
		f.Match(err.Error(), before)
		must(t, os.Remove(filler))
		f.Update()
		f.Match("making room", after)
	}
}

func TestAReadOnlyDisk(t *testing.T) {
	f, disk := onSmallDisk(t)
	before := f.Published()
	must(t, unix.Mount("", disk, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	f.edit(1)
	_, err := engine.Build(context.Background(), f.Options)
	f.expectFailure(err, unix.EROFS)
	f.Match("a refusal", before)
	must(t, unix.Mount("", disk, "", unix.MS_REMOUNT, ""))
	f.MatchClean("remounting")
}
