package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestMCPWithARealClient(t *testing.T) {
	if err := exec.Command("python3", "-c", "import importlib.util as u; assert u.find_spec('mcp')").Run(); err != nil {
		if os.Getenv("COMPASS_TEST_TOOLS") == "required" {
			t.Fatalf("the Python package mcp is required: %v", err)
		}
		t.Skip("the Python package mcp is not installed")
	}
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
