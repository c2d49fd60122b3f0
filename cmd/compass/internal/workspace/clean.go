package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Clean removes the cache, once no build uses it, and returns how many bytes it
// held. The published files and the layers stay.
func (w *Workspace) Clean(ctx context.Context, notice func(string)) (freed int64, err error) {
	cache := filepath.Join(w.Out, "cache")
	switch info, err := os.Lstat(cache); {
	case errors.Is(err, fs.ErrNotExist):
		return 0, nil
	case err != nil:
		return 0, err
	case !info.IsDir():
		return 0, os.Remove(cache) // a link that came with a clone, and not what it leads to
	}
	lockName := filepath.Join(cache, "lock")
	if info, err := os.Lstat(lockName); err == nil && info.Mode().IsRegular() {
		lock := flock.New(lockName)
		if held, err := lock.TryLock(); err == nil && !held {
			notice("waiting for an update of " + w.Out + " to finish")
		}
		if _, err := lock.TryLockContext(ctx, pause); err != nil {
			return 0, err
		}
		defer func() { // Windows removes no file that is open
			_, _, _ = lock.Close(), os.Remove(lockName), os.Remove(cache) // a build that waited may have begun
		}()
	} else {
		lockName = ""
	}
	_ = filepath.WalkDir(cache, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				freed += info.Size()
			}
		}
		return nil
	})
	if lockName == "" {
		return freed, os.RemoveAll(cache)
	}
	entries, err := os.ReadDir(cache)
	for _, entry := range entries {
		if name := filepath.Join(cache, entry.Name()); name != lockName {
			err = errors.Join(err, os.RemoveAll(name))
		}
	}
	return freed, err
}
