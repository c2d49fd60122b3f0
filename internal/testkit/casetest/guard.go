package casetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A guard is the recorded output of one version of an extractor.
type guard struct {
	Version string `json:"version"`
	// Facts maps the digest of each source to that of its facts, both cut short.
	Facts map[string]string `json:"facts"`
}

// GuardVersion fails when an extractor gives other facts for a source of the
// cases in dir than its Version did before: caches would then keep stale facts.
// With COMPASS_UPDATE=1 it records new versions and new sources in dir/facts.json.
func GuardVersion(t *testing.T, dir string, languages ...*lang.Language) {
	recordPath := filepath.Join(dir, "facts.json")
	recorded := map[string]guard{}
	if data, err := os.ReadFile(recordPath); err == nil {
		if err := json.Unmarshal(data, &recorded); err != nil {
			t.Fatal(err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	update := os.Getenv("COMPASS_UPDATE") == "1"
	current := map[string]guard{}
	for _, language := range languages {
		now, names := extractAll(t, dir, language)
		current[language.Dialect] = now
		before := recorded[language.Dialect]
		for _, source := range slices.Sorted(maps.Keys(now.Facts)) {
			digest, known := before.Facts[source]
			switch {
			case before.Version == now.Version && known && digest != now.Facts[source]:
				t.Fatalf("%s: the facts of %s changed; raise the extractor's Version, then run with COMPASS_UPDATE=1", language.Dialect, names[source])
			case !update && (before.Version != now.Version || !known):
				t.Fatalf("%s: %s is not recorded for version %s; run with COMPASS_UPDATE=1", language.Dialect, names[source], now.Version)
			}
		}
	}
	if update {
		data, err := json.MarshalIndent(current, "", " ")
		if err = errors.Join(err, os.WriteFile(recordPath, append(data, '\n'), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func extractAll(t *testing.T, dir string, language *lang.Language) (g guard, names map[string]string) {
	// The record must hold under any toolchain, which a Version may name.
	version := strings.ReplaceAll(language.Version, runtime.Version(), "go")
	g, names = guard{fmt.Sprintf("%s, facts %d", version, facts.Version), map[string]string{}}, map[string]string{}
	short := func(data []byte) string { return fingerprint.Of(data).String()[:12] }
	var extensions []string
	for _, known := range detect.Languages() {
		if known.Dialect == language.Dialect {
			extensions = known.Extensions
		}
	}
	for name, archive := range load(t, dir) {
		for _, file := range archive.Files {
			if slices.Contains(extensions, strings.ToLower(path.Ext(file.Name))) {
				g.Facts[short(file.Data)] = short(language.Extract(file.Data).Encode())
				names[short(file.Data)] = name + "/" + file.Name
			}
		}
	}
	if len(g.Facts) == 0 {
		t.Fatalf("no case in %s has a %s source", dir, language.Dialect)
	}
	return g, names
}
