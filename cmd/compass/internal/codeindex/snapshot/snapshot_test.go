package snapshot

import (
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/disk"
)

func sample() *Snapshot {
	return New(Identity{SourceID: "id", SourceSlug: "slug", SnapshotID: "one"}, Input{}, []Module{{
		Name: "m", Path: "m", Hash: "0123456789abcdef", PackageHash: "p", Digests: map[string]string{"m/a.go": "d"},
		Result: plugin.Result{
			Package: plugin.Package{Name: "m", Kind: "library", Version: "1.0.0"}, Files: []plugin.File{{Path: "m/a.go"}},
			Symbols: []plugin.Symbol{{
				Name: "A", QualifiedName: "A", Kind: "struct", Visibility: "exported", File: "m/a.go", Hash: "h",
				Members: []plugin.Symbol{{Name: "B", Kind: "field", Visibility: "internal", File: "m/a.go", Hash: "h"}},
			}},
			Relations: []plugin.Relation{{Type: "calls", From: "m/a.go#A", To: "m/a.go#A"}},
		},
	}})
}

func TestCheckNamesTheField(t *testing.T) {
	if s := sample(); s.Check() != nil || !strings.Contains(s.Files[symbolsFile], `"parent":"A"`) {
		t.Fatal(s.Check(), s.Files[symbolsFile])
	}
	for _, damage := range []struct{ file, from, to, want string }{
		{sourceFile, "source_id: id", "source_id: other", "source.yaml: source_id"},
		{metaFile, "one", "two", "_meta.yaml: snapshot_id"},
		{manifestFile, `"symbols": 2`, `"symbols": 3`, "counts.symbols"},
		{manifestFile, `"dirty": false`, `"dirty": true`, "manifest.json: dirty"},
		{digestsFile, "1.0.0", "one point oh", "digests.jsonl:1: version"},
		{edgesFile, "1.0.0", "2.0.0", "edges.jsonl:1: version"},
		{edgesFile, "0123", "4567", "edges.jsonl:1: hash"},
		{filesFile, `"module_name":"m"`, `"module_name":"x"`, "source-files.jsonl:1: module_name"},
		{symbolsFile, "m/a.go", "/etc/a.go", "symbols.jsonl:1: file"},
		{symbolsFile, `"B"`, `"C"`, "manifest.json: hash"},
		{"../extra", "", "", "files:"},
	} {
		s := sample()
		s.Files[damage.file] = strings.Replace(s.Files[damage.file], damage.from, damage.to, 1)
		if err := s.Check(); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("want %q, got %v", damage.want, err)
		}
	}
}

func TestAnIDNamesOneContent(t *testing.T) {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	for range 2 {
		if err := sample().Write(root); err != nil {
			t.Fatal(err)
		}
	}
	other := sample()
	other.Files[edgesFile] = ""
	if err := other.Write(root); err == nil || !strings.HasPrefix(err.Error(), "snapshotId:") {
		t.Errorf("got %v", err)
	}
	stored, err := Read(root, "slug", "one")
	if files, _ := disk.Files(root, Folder); err != nil || !maps.Equal(stored.Files, sample().Files) || len(files) != len(allFiles) {
		t.Errorf("%v; files: %q", err, files)
	}
}

// The fixture is a runner's output under the first contract, and is never written anew.
func TestContractVersions(t *testing.T) {
	data, err := os.ReadFile("testdata/contract1.ndjson")
	if err != nil {
		t.Fatal(err)
	}
	open := func(text string) (records []Record, err error) {
		s, err := Receive(strings.NewReader(text))
		if err != nil {
			return nil, err
		}
		if err := s.Check(); err != nil {
			return nil, err
		}
		return s.Records()
	}
	if records, err := open(string(data)); err != nil || len(records) != 3 || records[1].Name != "hello" {
		t.Errorf("got %+v, %v", records, err)
	}
	for from, to := range map[string]string{
		`"codeSnapshotContractVersion":"1"`: `"shards":4,"codeSnapshotContractVersion":"2"`,
		`\"contract_version\": \"1\"`:       `\"shards\": 4, \"contract_version\": \"2\"`,
	} {
		if _, err := open(strings.Replace(string(data), from, to, 1)); !errors.Is(err, ErrNewer) {
			t.Errorf("%s: got %v", to, err)
		}
	}
}
