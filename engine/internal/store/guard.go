package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

var errRemoved = errors.New("the folder was removed while in use")

const guardInterval = 250 * time.Millisecond

// guard puts back a folder that is removed while Badger has it open, as by a
// `git clean`: Badger retries a failed flush for ever, and Close waits for that.
// release, once Badger is closed, removes again what guard made, and says so.
func guard(dir string) (release func() error) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	var made []string // innermost first
	go func() {
		defer close(stopped)
		for ticks := time.Tick(guardInterval); ; {
			select {
			case <-stop:
				return
			case <-ticks:
				if absent := absentFolders(dir); len(absent) > 0 && os.MkdirAll(dir, 0o777) == nil && len(absent) > len(made) {
					made = absent
				}
			}
		}
	}()
	return func() error {
		close(stop)
		if <-stopped; made == nil {
			return nil
		}
		_ = os.RemoveAll(dir) // what stays has no seal, so the next open removes it
		for _, folder := range made[1:] {
			_ = os.Remove(folder) // unless something else is in it by now
		}
		return errRemoved
	}
}

func absentFolders(dir string) (absent []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		absent = append(absent, dir)
	}
	return absent
}
