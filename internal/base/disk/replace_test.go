package disk

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestFailedReplaceLeavesTheFileAndNoDraft(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "file"), errors.New("full")
	if err := ReplaceBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Replace(path, func(file *os.File) error {
		_, _ = file.WriteString("half")
		return full
	})
	text, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if err == nil || err.Error() != "write "+path+": full" || string(text) != "old" || len(entries) != 1 {
		t.Errorf("error %v, content %q, folder %v", err, text, entries)
	}
}

func TestRenameWaitsForAReaderOnWindows(t *testing.T) {
	for system, want := range map[string]int{"windows": 3, "linux": 1} {
		calls := 0
		err := whileInUse(system, func() error {
			if calls++; calls < 3 {
				return &os.LinkError{Op: "rename", Err: syscall.Errno(32)}
			}
			return nil
		})
		if calls != want || (err == nil) != (system == "windows") {
			t.Errorf("%s: %d calls, error %v", system, calls, err)
		}
	}
}
