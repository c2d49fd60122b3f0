package state

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

func TestAProcessIsNotTakenForItsUpgrade(t *testing.T) {
	path := filepath.Join(t.TempDir(), "compass")
	install := func(content string) (executable, Program) {
		if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
			t.Fatal(err)
		}
		stamp, _ := disk.Stamp(path)
		file := executable{path, stamp}
		program, ok := file.identify(Program{})
		if !ok || program.Digest != fingerprint.Of([]byte(content)) {
			t.Fatalf("%s is not identified", content)
		}
		return file, program
	}
	started, old := install("the old one")
	_, upgrade := install("its upgrade, which is longer")

	if program, ok := started.identify(old); !ok || program != old {
		t.Error("the old program does not know its own cache")
	}
	for _, known := range []Program{{}, upgrade} {
		if _, ok := started.identify(known); ok {
			t.Errorf("with the cache of %v, the old program is identified by the new file", known)
		}
	}
}
