package accuracy

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed python_tracer.py
	tracerScript []byte
	//go:embed python_traced.py
	tracedScript []byte
)

// traceOracle runs a shell command in the tree's root, and reports the calls that its Python processes made.
func traceOracle(command string) oracle {
	run := func(ctx context.Context, t tree) (records []record, err error) {
		scratch, err := os.MkdirTemp("", "compass-trace-")
		if err != nil {
			return nil, err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
		output, err := runTraced(ctx, command, t.root, scratch)
		if err != nil {
			return nil, err
		}
		records, err = runScript(ctx, t, "python3", "python_traced.py", tracedScript, scratch)
		if err == nil && len(records) == 0 {
			err = fmt.Errorf("%q ran none of the tree's files under Python 3.11 or later\n%s", command, output)
		}
		return records, err
	}
	return oracle{name: "python-trace", languages: []string{"python"}, run: run, score: scoreTrace}
}

// runTraced has the command's Python processes write their traces into scratch. It returns the end of the command's output.
func runTraced(ctx context.Context, command, root, scratch string) (string, error) {
	if err := os.WriteFile(filepath.Join(scratch, "sitecustomize.py"), tracerScript, 0o600); err != nil {
		return "", err
	}
	searchPath := append([]string{scratch}, filepath.SplitList(os.Getenv("PYTHONPATH"))...)
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir = root
	shell.Env = append(os.Environ(), "COMPASS_TRACE_ROOT="+root, "COMPASS_TRACE_OUT="+scratch, "PYTHONDONTWRITEBYTECODE=1",
		"PYTHONPATH="+strings.Join(searchPath, string(filepath.ListSeparator)))
	output, err := shell.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = ctx.Err() // a test that fails has still made its calls
	}
	const mostShown = 2000
	return strings.TrimSpace(string(output[max(len(output)-mostShown, 0):])), err
}
