//go:build unix

package inputs

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

// makeSpecialFiles makes a named pipe, a link to itself and a link to its own folder.
func makeSpecialFiles(t *testing.T, place func(name string) string) {
	err := errors.Join(
		syscall.Mkfifo(place("pipe"), 0o666),
		os.Symlink(filepath.Base(place("loop")), place("loop")),
		os.Symlink(".", place("here")),
	)
	if err != nil {
		t.Fatal(err)
	}
}
