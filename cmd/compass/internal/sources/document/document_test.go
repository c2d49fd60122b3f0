package document_test

import (
	"archive/zip"
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/document"
)

// The samples were written by python-docx, python-pptx, openpyxl and ReportLab, and
// then stripped of their styles and themes.
func TestFormats(t *testing.T) {
	var reader document.Reader
	defer reader.Close()
	for name, want := range map[string]string{
		"sample.docx": "Orders are queued & café. left right", "sample.pptx": "First slide Second slide",
		"sample.xlsx": "# Prices tea 3.5 café 4 # Empty", "sample.pdf": "Orders are queued. Second café page.",
	} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := reader.Text(t.Context(), name, data[:100]); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("the start of %s: %v", name, err)
		}
		if text, err := reader.Text(t.Context(), name, data); err != nil || strings.Join(strings.Fields(text), " ") != want {
			t.Errorf("%s: %q, %v", name, text, err)
		}
	}
}

func TestLimits(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	part, _ := archive.Create("word/document.xml")
	_, _ = part.Write(make([]byte, 65<<20))
	_ = archive.Close()
	for name, test := range map[string]struct{ data, want string }{
		"bomb.docx": {bomb.String(), "unzips to more than 64 MiB"},
		"long.txt":  {strings.Repeat("a", 5<<20), "more than 4 MiB of text"},
		"binary.md": {"a\x00b", "not text"},
	} {
		if _, err := new(document.Reader).Text(t.Context(), name, []byte(test.data)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSecretNames(t *testing.T) {
	for name, want := range map[string]bool{
		"db-passwords.xlsx": true, ".env.txt": true, "a/secrets/b.md": true, "github-recovery-codes.txt": true,
		"docs/secret-handling.md": false, "docs/tokenizer.md": false, "environment.md": false,
	} {
		if document.HasSecretName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
