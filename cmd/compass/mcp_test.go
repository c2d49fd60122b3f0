package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

func TestMCPWithARealClient(t *testing.T) {
	testkit.Need(t, "the Python package mcp", "python3", "-c", "import importlib.util as u; assert u.find_spec('mcp')")
	script, err := filepath.Abs("testdata/mcp_client.py")
	if err != nil {
		t.Fatal(err)
	}
	client := exec.Command("python3", script, "compass") // TestMain put it on the PATH
	client.Dir = t.TempDir()
	if output, err := client.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
