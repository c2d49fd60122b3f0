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
	{"empty-offers", "go", "e.ask(q)\n\t\treturn offering", "len(e.world.Offering(q)) == 0"},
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

// mutate returns a file of the evaluator with each of its recordings guarded, and the mutants that it holds.
func mutate(source string) (mutated string, mutants []string) {
	source = strings.Replace(source, "\nimport ", "\nimport \"os\"\nimport ", 1)
	for _, m := range mutations {
		if strings.Contains(source, m.recording) {
			call, rest, _ := strings.Cut(m.recording, "\n")
			guarded := `if os.Getenv("MUTANT") != "` + m.mutant + `" || !(` + m.unless + `) { ` + call + " }\n" + rest
			source, mutants = strings.ReplaceAll(source, m.recording, guarded), append(mutants, m.mutant)
		}
	}
	return source, mutants
}

func buildMutant(t *testing.T) string {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, replaced := t.TempDir(), map[string]string{}
	var made []string
	for _, name := range []string{"world.go", "offered.go"} {
		original, err := filepath.Abs("../../../internal/lang/eval/" + name)
		must(err)
		data, err := os.ReadFile(original)
		must(err)
		source, mutants := mutate(string(data))
		replaced[original], made = filepath.Join(dir, name), append(made, mutants...)
		must(os.WriteFile(replaced[original], []byte(source), 0o666))
	}
	if len(made) != len(mutations) {
		t.Fatalf("the evaluator has the recordings of only %v", made)
	}
	overlay, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "mutant.exe")
	replace, err := json.Marshal(map[string]any{"Replace": replaced})
	must(err)
	must(os.WriteFile(overlay, replace, 0o666))
	if output, err := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("build the mutant: %v\n%s", err, output)
	}
	return binary
}
