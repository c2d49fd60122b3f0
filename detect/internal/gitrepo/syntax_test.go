package gitrepo

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestConfigsAreReadAsGitReadsThem(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on the PATH")
	}
	texts := []string{
		"[1password]\nvault = a", "[core.Sub]\nA-1=b", "[-]\na", "top = 1\n[a]", "[a \"\"]\nb = \"\" c", "\uFEFF[a]b\r\n",
		"[a \"x\\y\\\\ \\\"]\"] [b]c=\xe9;d", "[a]\nb = c \\\n  d\\", "[a]\nb = \"c\n", "[a]\nb = c:\\x", "[a]\nb_c = d", "[a b]", "[a]\nb # c",
	}
	pieces := []string{"[a]", "[9.B]", `[c "D e"]`, "\n", "\n", "\r\n", "\nk=", "\nK-2 = ", "k", " ", "v", `"`, `""`, "#", ";", `\n`, `\\`, "\\\n", "é"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		text := "[s]"
		for range 8 {
			text += pieces[random.IntN(len(pieces))]
		}
		texts = append(texts, text)
	}
	file := filepath.Join(t.TempDir(), "config")
	for _, text := range texts {
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		listed, refusal := exec.CommandContext(t.Context(), "git", "config", "--file", file, "--list", "-z").Output()
		settings, err := parseConfig(text)
		if (err != nil) != (refusal != nil) {
			t.Errorf("%q: git says %v, and the parser %v", text, refusal, err)
			continue
		}
		got := ""
		for _, s := range settings {
			got += strings.TrimSuffix(s.key+"\n"+s.value, "\ntrue") + "\x00"
		}
		if err == nil && got != string(listed) {
			t.Errorf("%q: git lists %q, and the parser %q", text, listed, got)
		}
	}
}

func TestAnOptionalPathIsFound(t *testing.T) {
	if got := locate(":(optional)ignore", "top"); got != filepath.Join("top", "ignore") {
		t.Error(got)
	}
}
