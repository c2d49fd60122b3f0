// Package testkit finds the outside programs that tests use. The packages below it make
// projects, graphs and layers for tests. No shipped code imports any of them.
package testkit

import (
	"os"
	"os/exec"
	"testing"
)

// Need skips the test unless the command succeeds, or fails it where
// COMPASS_TEST_TOOLS=required says that every tool is installed.
func Need(t testing.TB, tool string, command ...string) {
	t.Helper()
	if err := exec.Command(command[0], command[1:]...).Run(); err != nil {
		if os.Getenv("COMPASS_TEST_TOOLS") == "required" {
			t.Fatalf("%s is required: %v", tool, err)
		}
		t.Skipf("%s is not installed", tool)
	}
}
