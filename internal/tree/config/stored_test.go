package config

import (
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestTheFirstReleasesFileOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/1.toml")
	if err != nil {
		t.Fatal(err)
	}
	want := Settings{
		Version: 1, Out: "docs/graph", Exclude: []string{"vendor/", "*.pb.go"}, NoGitignore: true, MaxSourceBytes: 1_000_000,
		NoCluster: true, Resolution: 1.5, ExcludeHubs: 99, NoViz: true, Exports: []string{"graphml"}, CommitOutputs: true, MaxWorkers: 2,
		Check: Check{Dangling: Error, Boundary: Error, Cycle: Warn, Outputs: Error, Boundaries: []Boundary{
			{From: "core", Deny: "ui", Reason: "the core runs without a screen"},
		}},
		Index: Index{Units: []Unit{{Name: "core", Path: "packages/core", Profile: PublicContract}}},
	}
	for name, text := range map[string]string{
		"as written":          string(data),
		"without its version": strings.Replace(string(data), "version = 1\n", "", 1),
		"with a BOM and CRLF": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(string(data)), "\n", "\r\n"),
		"in UTF-16":           "\xff\xfe" + strings.Join(strings.Split(string(data), ""), "\x00") + "\x00",
		"with a Latin-1 byte": "# caf\xe9\n" + string(data),
	} {
		if got, err := Parse(FileName, []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestANewerVersionComesBeforeItsUnknownKeys(t *testing.T) {
	_, err := Parse(FileName, []byte("added_later = true\nversion = 2\n"))
	if err == nil || !strings.Contains(err.Error(), "config.toml: version 2 is for a newer Compass") {
		t.Errorf("the error is %v", err)
	}
}
