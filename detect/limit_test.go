package detect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTooManyFilesAreRefusedByName(t *testing.T) {
	defer func(usual int) { maxFiles = usual }(maxFiles)
	maxFiles = 2
	options := optionsFor(t.TempDir())
	for _, name := range []string{"a.go", "b.go", "c.go"} {
		if err := os.WriteFile(filepath.Join(options.Root, name), nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := options.begin(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "more than 2 files") {
		t.Errorf("past the limit: %v", err)
	}
	options.Exclude = []string{"c.go"}
	if _, err := options.begin(t.Context(), nil); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}
