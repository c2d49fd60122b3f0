package csharp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
	"github.com/compass-graph/compass/internal/testkit"
)

// One test has it all, since each build takes seconds.
func TestBuiltSDK(t *testing.T) {
	testkit.Need(t, "dotnet", "dotnet", "--version")
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_TC_CallCounting", "0") // short runs don't repay the optimiser
	p := apitest.Project(t, "testdata/sdk.txtar", "Sdk/Sdk.csproj")
	root, tiers := filepath.Dir(p.Dir()), New(p)
	apitest.Run(t, root, "dotnet", "pack", "Wire", "--output", "feed", "--disable-build-servers")
	apitest.Run(t, root, "dotnet", "build", "Sdk", "--framework", "net10.0", "--disable-build-servers")
	runs := apitest.CountRuns(t, "dotnet")
	apitest.GoldenTiers(t, "testdata/sdk.golden", tiers)
	apitest.Steady(t, tiers, api.Compiled, runs)

	apitest.Remove(t, filepath.Join(p.Dir(), "bin/Debug/net10.0/Acme.Sdk.xml"))
	undocumented := apitest.Extract(t, tiers, api.Compiled)
	apitest.Contains(t, strings.Join(undocumented.Warnings, "\n"), "Acme.Sdk.xml does not exist")
	if n := runs(); n != 1 || strings.Contains(undocumented.Stubs, "///") {
		t.Errorf("dotnet ran %d times, where only the reader should, and gave:\n%s", n, undocumented.Stubs)
	}
	apitest.Remove(t, filepath.Join(root, "packages"))
	apitest.Contains(t, apitest.Extract(t, tiers, api.Compiled).Stubs, "Wire.Codec in Acme.Client<T>.Codec")

	// The package was built for Release. With one framework, each of these costs one run of MSBuild.
	wire := p
	wire.File, wire.Shown = filepath.Join(root, "Wire/Wire.csproj"), "Wire/Wire.csproj"
	apitest.NotBuilt(t, New(wire), "dotnet build Wire/Wire.csproj")
	t.Setenv("Configuration", "Release")
	apitest.Contains(t, apitest.Extract(t, New(wire), api.Compiled).Stubs, "public class Codec")
	asked := func() int { return runs() - 1 } // the reader runs in any case
	apitest.Fingerprint(t, New(wire), asked, "\n", "Wire.csproj", "../Directory.Build.props", "../global.json", "../NuGet.Config")
	apitest.Fingerprint(t, New(wire), asked, "<Project />", "../Directory.Build.targets", "../Directory.Packages.props")

	apitest.Remove(t, filepath.Join(root, "Wire/bin"))
	apitest.NotBuilt(t, New(wire), "dotnet build Wire/Wire.csproj")
}

func TestHighestFramework(t *testing.T) {
	for list, want := range map[string]string{
		"net8.0;net10.0;net9.0":              "net10.0",
		"net10.0-windows;net10.0":            "net10.0",
		" net48;\n netstandard2.0;":          "netstandard2.0",
		"net472;net48;net462":                "net48",
		"netstandard2.1;netcoreapp3.1;net45": "netcoreapp3.1",
	} {
		if got := highest(list); got != want {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}

func TestSourceNeedsNoToolAndTakesFilesAsSaved(t *testing.T) {
	t.Setenv("PATH", "")
	p := apitest.Project(t, "testdata/sdk.txtar", "Sdk/Sdk.csproj")
	clean := apitest.Extract(t, New(p), api.Auto)
	apitest.Contains(t, clean.Warnings[0], "dotnet is not on the PATH")
	apitest.Contains(t, clean.Stubs, "/// <summary>Sends requests, as a Page.</summary>", "void Anywhere()")
	for _, file := range []string{"Sdk.csproj", "Client.cs", "../Directory.Build.props"} {
		apitest.SaveAsUTF16(t, filepath.Join(p.Dir(), file))
	}
	if saved := apitest.Extract(t, New(p), api.Source); saved.Cached || saved.Stubs != clean.Stubs {
		t.Errorf("UTF-16 with CRLF gives:\n%s", saved.Stubs)
	}
}

func TestKeywordsAsNames(t *testing.T) {
	p := api.Project{File: filepath.Join(t.TempDir(), "a.csproj")}
	apitest.Write(t, p.File, "<Project />")
	apitest.Write(t, filepath.Join(p.Dir(), "A.cs"), "public class A { public int @base; public void @class(int @event, params int[] @in) {} }")
	result := apitest.Extract(t, New(p), api.Source)
	apitest.Contains(t, result.Stubs, "public int @base;", "public void @class(int @event, params int[] @in);")
	apitest.Contains(t, string(result.JSON), `"name": "base"`, `"name": "in"`)
}
