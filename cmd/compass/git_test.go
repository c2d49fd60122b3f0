package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compass-graph/compass/internal/testkit"
)

func gitScripts(dir string, variables ...string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			config := filepath.Join(env.WorkDir, ".gitconfig")
			env.Vars = append(append(env.Vars, variables...), "GIT_CONFIG_GLOBAL="+config, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true")
			return os.WriteFile(config, []byte("[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"), 0o666)
		},
	}
}

func TestWithGit(t *testing.T) {
	testkit.Need(t, "git", "git", "--version")
	testscript.Run(t, gitScripts("testdata/git"))
}

func TestWithHusky(t *testing.T) {
	program, err := filepath.Abs("../../tools/node_modules/husky/bin.js")
	if err != nil {
		t.Fatal(err)
	}
	testkit.Need(t, "git", "git", "--version")
	testkit.Need(t, "tools/node_modules/husky", "node", "--check", program)
	testscript.Run(t, gitScripts("testdata/husky", "HUSKY_PROGRAM="+program))
}

// pre-commit compiles this module from a clone, so it gets the go command's own caches.
func TestWithPreCommit(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles Compass")
	}
	testkit.Need(t, "git", "git", "--version")
	testkit.Need(t, "pre-commit", "pre-commit", "--version")
	module, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	variables := []string{"MODULE=" + module, "GOPROXY=off"}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		variables = append(variables, name+"="+strings.TrimSpace(string(value)))
	}
	testscript.Run(t, gitScripts("testdata/pre-commit", variables...))
}
