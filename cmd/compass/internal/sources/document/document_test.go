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

func TestSecrets(t *testing.T) {
	for text, want := range map[string]bool{
		"AKIA" + strings.Repeat("A1", 8): true, "postgres://app:c0rrecthorse@db/x": true, `"api_key": "a1b2c3d4e5"`: true, "sk-" + strings.Repeat("x1", 20): true,
		"password: <your password>": false, "token = os.environ['TOKEN']": false, "postgres://user:password@host": false,
		"the task-scheduler-with-a-long-hyphenated-name": false, "token: required": false,
		"**Password:** hunter2abc": true, "- **Password**: `hunter2abc`": true, "| API key | a1b2c3d4e5 |": true, "The password is Pa$$w0rd!": true,
		"Authorization: Bearer " + strings.Repeat("a1", 12): true, "npm_" + strings.Repeat("a1", 18): true,
		"password: $DB_PASSWORD_1": false, "| password | varchar(255) |": false, "Authorization: Bearer YOUR_OWN_ACCESS_TOKEN_HERE": false,
	} {
		if document.HasSecret(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
	for name, want := range map[string]bool{
		"db-passwords.xlsx": true, ".env.txt": true, "a/secrets/b.md": true, "github-recovery-codes.txt": true,
		"docs/secret-handling.md": false, "docs/tokenizer.md": false, "environment.md": false,
	} {
		if document.HasSecretName(name) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}
