package golang

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
)

func project(t *testing.T) api.Project { return apitest.Project(t, "testdata/sdk.txtar", "sdk/go.mod") }

func TestTiers(t *testing.T) { apitest.GoldenTiers(t, "testdata/sdk.golden", New(project(t))) }

func TestCacheFollowsWhatWasRead(t *testing.T) {
	p := project(t)
	runs := apitest.CountRuns(t, "go")
	apitest.Extract(t, New(p), api.Source)
	if n := runs(); n != 0 {
		t.Errorf("the source tier started go %d times", n)
	}
	apitest.Steady(t, New(p), api.Compiled, runs)
	apitest.Write(t, filepath.Join(p.Dir(), "added", "added.go"), "package added\n\nfunc Added() {}\n")
	for _, mode := range []api.Mode{api.Compiled, api.Source} {
		apitest.Contains(t, apitest.Extract(t, New(p), mode).Stubs, "func Added()")
	}
	apitest.Write(t, filepath.Join(p.Dir(), "../wire/wire.go"), "package wire\n")
	apitest.Fails(t, New(p), api.Compiled, "client.go:", "undefined: wire.Codec")
}

func TestMissingModuleIsNotDownloaded(t *testing.T) {
	p := project(t)
	apitest.Write(t, p.File, "module example.com/sdk/v2\n\ngo 1.24\n\nrequire example.com/go-wire v1.2.0\n")
	apitest.NotBuilt(t, New(p), "go mod download")
}

func TestBrokenFileIsAWarningInSource(t *testing.T) {
	p := project(t)
	apitest.Write(t, filepath.Join(p.Dir(), "broken.go"), "\ufeffpackage sdk\r\n\r\nfunc Whole() {}\r\nfunc (\r\n")
	apitest.Fails(t, New(p), api.Compiled, "broken.go:")
	result := apitest.Extract(t, New(p), api.Source)
	apitest.Contains(t, result.Stubs, "func Whole()")
	apitest.Contains(t, string(result.JSON), `"broken.go:4`)
}

func TestCgo(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1") // as Compass itself needs
	p := project(t)
	apitest.Write(t, filepath.Join(p.Dir(), "native.go"), `package sdk

// static int two(void) { return 2; }
import "C"
import "fmt"

// Two asks C.
func Two() string { return fmt.Sprint(C.two()) }
`)
	for _, mode := range []api.Mode{api.Compiled, api.Source} {
		apitest.Contains(t, apitest.Extract(t, New(p), mode).Stubs, "// Two asks C.\nfunc Two() string", "// Package sdk talks")
	}
}

func TestTimeout(t *testing.T) {
	p := project(t)
	p.Timeouts.Tool = time.Nanosecond
	apitest.Fails(t, New(p), api.Compiled, "timed out", "--timeout")
}
