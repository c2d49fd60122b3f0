package csharp

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

//go:embed Describe.cs
var describeSource string

// runHelper builds Describe.cs, once for each SDK, and runs it. It needs no project and no NuGet.
func (c compiled) runHelper(ctx context.Context, l layout, question []byte) ([]byte, error) {
	home := os.TempDir()
	if c.project.CacheDir != "" && os.MkdirAll(filepath.Join(c.project.CacheDir, c.Name), 0o700) == nil {
		home = filepath.Join(c.project.CacheDir, c.Name)
	}
	roslyn := filepath.Join(l.MSBuildToolsPath, "Roslyn", "bincore")
	helper := filepath.Join(home, fingerprint.For("helper").Text("source", describeSource).Text("roslyn", roslyn).Key().String()+".dll")
	if home == os.TempDir() || c.project.Force || !isWhole(helper) {
		scratch, err := os.MkdirTemp(home, "compass-api-")
		if err != nil {
			return nil, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		if home == os.TempDir() {
			helper = filepath.Join(scratch, "helper.dll")
		}
		if err := c.buildHelper(ctx, l, roslyn, scratch, helper); err != nil {
			return nil, fmt.Errorf("build the assembly reader: %w", err)
		}
	}
	// The compiler's own settings name a runtime that its libraries work on.
	return c.dotnet(ctx, question, "exec", "--runtimeconfig", filepath.Join(roslyn, "csc.runtimeconfig.json"), helper, roslyn)
}

func (c compiled) buildHelper(ctx context.Context, l layout, roslyn, scratch, helper string) error {
	source, built, options := filepath.Join(scratch, "Describe.cs"), filepath.Join(scratch, "Describe.dll"), filepath.Join(scratch, "options.rsp")
	lines := []string{"-nologo", "-nullable:enable", `"` + source + `"`, `-out:"` + built + `"`}
	for _, name := range []string{"Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll"} {
		lines = append(lines, `-reference:"`+filepath.Join(roslyn, name)+`"`)
	}
	// Those of the runtime that goes with this SDK, which need not be the latest.
	pack := filepath.Join("Microsoft.NETCore.App.Ref", l.BundledNETCoreAppTargetFrameworkVersion+".")
	taken := map[string]bool{}
	for _, r := range runtime(l) {
		if name := filepath.Base(r.Path); strings.Contains(r.Path, pack) && !taken[name] {
			lines, taken[name] = append(lines, `-reference:"`+r.Path+`"`), true
		}
	}
	if err := errors.Join(os.WriteFile(source, []byte(describeSource), 0o600), os.WriteFile(options, []byte(strings.Join(lines, "\n")), 0o600)); err != nil {
		return err
	}
	if _, err := c.dotnet(ctx, nil, "exec", filepath.Join(roslyn, "csc.dll"), "-noconfig", "@"+options); err != nil {
		return err
	}
	dll, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	checksum := fingerprint.Of(dll) // after its end, where the runtime doesn't look
	return disk.ReplaceBytes(helper, append(dll, checksum[:]...))
}

func isWhole(helper string) bool {
	data, _ := os.ReadFile(helper)
	end := len(data) - len(fingerprint.Digest{})
	return end > 0 && fingerprint.Of(data[:end]) == fingerprint.Digest(data[end:])
}
