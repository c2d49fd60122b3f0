//go:build unix

package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestCloseEndsAfterTheFolderIsRemoved(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "out")
	db, err := openSealed(filepath.Join(out, "cache", "values"))
	if err == nil {
		err = errors.Join(db.write(map[Address][]byte{{1}: []byte("unflushed")}), os.RemoveAll(out))
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := db.close(); !errors.Is(err, errRemoved) {
		t.Errorf("close: %v", err)
	}
	if _, err := os.Lstat(out); err == nil {
		t.Error("the folder is back")
	}
}
