package exactness

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mutations each stop the evaluator from recording one kind of question, when the
// variable MUTANT names them.
var mutations = []struct{ mutant, grammar, recording, unless string }{
	{"empty-lookups", "python", "e.ask(askNamed(parent, hash))", "len(parent.Unit.Facts.Named(parent.ID, hash)) == 0"},
	{"empty-offers", "go", "e.ask(q)\n\t\tfor", "len(e.world.Offering(q)) == 0"},
	{"absent-files", "typescript", "e.ask(askFile(path))", "!e.world.Has(path)"},
	{"inferred-types", "python", "e.askAbout(aboutInferred, s)", "true"},
	{"settings", "go", "e.ask(AskSetting(key))", "true"},
}

// TestThePropertyHasTeeth builds the property test against an evaluator that
// forgets some of its questions, and expects it to find a difference.
func TestThePropertyHasTeeth(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the engine again")
	}
	binary := buildMutant(t)
	for _, m := range mutations {
		t.Run(m.mutant, func(t *testing.T) {
			t.Parallel()
			// The search stops at the first difference, long before so many checks.
			run := exec.Command(binary, "-test.run=AnyHistory/"+m.grammar, "-rapid.checks=200", "-rapid.shrinktime=0s")
			run.Env = append(os.Environ(), "MUTANT="+m.mutant)
			output, err := run.CombinedOutput()
			if err == nil || !strings.Contains(string(output), " differs\n") {
				t.Errorf("the property found no difference (%v):\n%.2000s", err, output)
			}
		})
	}
}

func buildMutant(t *testing.T) string {
	original, err := filepath.Abs("../../../internal/lang/eval/world.go")
	if err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	source := strings.Replace(string(data), "\nimport ", "\nimport \"os\"\nimport ", 1)
	for _, m := range mutations {
		if !strings.Contains(source, m.recording) {
			t.Fatalf("world.go no longer has %q", m.recording)
		}
		call, rest, _ := strings.Cut(m.recording, "\n")
		guarded := `if os.Getenv("MUTANT") != "` + m.mutant + `" || !(` + m.unless + `) { ` + call + " }\n" + rest
		source = strings.ReplaceAll(source, m.recording, guarded)
	}
	dir := t.TempDir()
	mutated, overlay, binary := filepath.Join(dir, "world.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "mutant.exe")
	replace, err := json.Marshal(map[string]any{"Replace": map[string]string{original: mutated}})
	if err != nil {
		t.Fatal(err)
	}
	for path, data := range map[string][]byte{mutated: []byte(source), overlay: replace} {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if output, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("build the mutant: %v\n%s", err, output)
	}
	return binary
}
