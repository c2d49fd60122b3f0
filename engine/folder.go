package engine

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/graphdoc"
)

// foreignFile returns a file that a build would replace or remove, where nothing
// shows the output folder to be Compass's own. Otherwise it returns "".
func foreignFile(out string) (name string) {
	exists := func(name string) bool {
		_, err := os.Lstat(filepath.Join(out, name))
		return err == nil
	}
	for _, ours := range [...]string{"cache/values", graphdoc.ViewerName, graphdoc.ReportName, graphdoc.GraphName, graphdoc.ManifestName} {
		if exists(ours) {
			name = ours
		}
	}
	// The lock is looked for second, as a build that is under way made it first.
	if name == "" || filepath.Base(out) == DefaultOut || exists("cache/lock") {
		return ""
	}
	if text, err := os.ReadFile(filepath.Join(out, gitignoreName)); err == nil && isOurGitignore(text) {
		return ""
	}
	if _, err := graphdoc.ReadManifest(out); err == nil {
		return ""
	}
	return name
}

func isOurGitignore(text []byte) bool {
	return bytes.HasPrefix(text, bytes.TrimSpace([]byte(gitignoreHeader)))
}

// A cacheFolder holds the lock, the state files and the value store.
type cacheFolder string

func (c cacheFolder) values() string { return filepath.Join(string(c), "values") }

// empty forgets the states first, so that none outlives its values.
func (c cacheFolder) empty() error {
	if err := state.RemoveAll(string(c)); err != nil {
		return err
	}
	return os.RemoveAll(c.values())
}

// create makes sure that the folder exists and that no symbolic link leads out of
// it. A clone can bring one, and the cache deletes what it doesn't know.
func (c cacheFolder) create() error {
	dir := string(c)
	if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

const lockRetry = 20 * time.Millisecond

// lock makes this the only writer. The system drops the lock of a dead process.
func (c cacheFolder) lock(ctx context.Context, notice func(string)) (unlock func(), err error) {
	if err := c.create(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(c), "lock"), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		if notice != nil {
			notice("waiting for another update of " + filepath.Dir(string(c)) + " to finish")
		}
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	return func() { _ = lock.Close() }, err
}
