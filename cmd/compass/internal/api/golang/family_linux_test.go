package golang

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
)

// The C compiler that go list starts leaves a process in another session. That holds a named pipe
// open, so reading the pipe ends only when it has.
func TestGoListIsKilledWithItsChildren(t *testing.T) {
	p, dir := project(t), t.TempDir()
	pipeName, compiler := filepath.Join(dir, "pipe"), filepath.Join(dir, "cc")
	script := "#!/bin/sh\nsetsid sh -c 'exec sleep 900 >" + pipeName + "' >/dev/null 2>&1 &\nwait\n"
	if err := errors.Join(syscall.Mkfifo(pipeName, 0o600), os.WriteFile(compiler, []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("CC", compiler)
	apitest.Write(t, filepath.Join(p.Dir(), "native.go"), "package sdk\n\nimport \"C\"\n")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := New(p).Extract(ctx, api.Compiled)
		ended <- err
	}()
	pipe, err := os.Open(pipeName)
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	_, err = io.ReadAll(pipe)
	if err := errors.Join(err, pipe.Close()); err != nil {
		t.Error(err)
	}
}
