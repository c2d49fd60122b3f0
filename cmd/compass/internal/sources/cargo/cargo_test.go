package cargo_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/cargo"
	"github.com/compass-graph/compass/internal/base/child"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/layertest"
)

const workspaces = `
-- one/rust-toolchain.toml --
[toolchain]
path = "/nowhere"
-- one/Cargo.toml --
[workspace]
members = ["app", "util"]
[workspace.package]
version = "1.2.3"
[workspace.dependencies]
util = { path = "util" }
json = { package = "serde_json", version = "1" }
-- one/app/Cargo.toml --
[package]
name = "app"
version.workspace = true
[dependencies]
util.workspace = true
json.workspace = true
[dev-dependencies]
other = { package = "util", path = "../../two" }
[build-dependencies]
cc = "1"
-- one/app/src/main.rs --
fn main() {}
-- one/app/tests/fixture/Cargo.toml --
not a manifest
-- one/util/Cargo.toml --
[package]
name = "util"
version = "0.1.0"
-- one/util/src/lib.rs --
-- two/Cargo.toml --
[package]
name = "util"
version = "0.2.0"
-- two/src/lib.rs --
`

func TestWorkspaces(t *testing.T) {
	testkit.Need(t, "cargo", "cargo", "--version")
	p := layertest.New(t, workspaces)
	before := len(p.Tree().Files)
	p.Store(cargo.Extract(t.Context(), p.Tree(), time.Minute))
	p.Expect("crate:app crate app 1.2.3", "crate:app contains one/app/Cargo.toml",
		"crate:app depends_on crate:util@one/util normal", "crate:app depends_on crate:util@two dev",
		"crate:app depends_on external:cargo/serde_json normal", "crate:app depends_on external:cargo/cc build", "!external:cargo/json")
	if skipped := p.Stored(cargo.Name).Skipped; len(skipped) != 1 || len(p.Tree().Files) != before {
		t.Errorf("skipped %v, or cargo wrote a file", skipped)
	}

	p.Write("one/Cargo.toml", "[workspace")
	p.Build()
	p.Expect("!crate:app", "crate:util@two crate")
	if stale := p.Manifest.Layers[cargo.Name].Stale; !slices.Equal(stale, []string{"one/app/Cargo.toml", "one/util/Cargo.toml"}) {
		t.Errorf("stale after a change to what they inherit: %v", stale)
	}
	if _, err := cargo.Extract(t.Context(), p.Tree(), time.Minute); err == nil || !strings.HasPrefix(err.Error(), "one/Cargo.toml: cargo: ") {
		t.Errorf("a broken workspace: %v", err)
	}
}

func TestErrorQuotesNoSecret(t *testing.T) {
	testkit.Need(t, "cargo", "cargo", "--version")
	p := layertest.New(t, "-- Cargo.toml --\n[dependencies]\na = { git = \"https://me:hunter2hunter2@example.invalid/a\" oops }\n")
	if _, err := cargo.Extract(t.Context(), p.Tree(), time.Minute); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("error: %v", err)
	}
}

func TestFloodBelowAWorkspaceFailsTheRun(t *testing.T) {
	testkit.Need(t, "sh", "sh", "-c", "true")
	p, bin := layertest.New(t, "-- Cargo.toml --\n-- fuzz/Cargo.toml --\n"), t.TempDir()
	p.Must(os.WriteFile(filepath.Join(bin, "cargo"), []byte("#!/bin/sh\ncase \"$*\" in */fuzz/Cargo.toml) exec yes;; esac\necho {}\n"), 0o755))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	if _, err := cargo.Extract(t.Context(), p.Tree(), time.Minute); !errors.Is(err, child.ErrTooMuchOutput) {
		t.Errorf("error: %v", err)
	}
}
