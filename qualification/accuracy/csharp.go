package accuracy

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed RoslynOracle.cs
var roslynProgram []byte

// roslynProject needs no package: it uses the compiler that the SDK itself runs.
const roslynProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <UseAppHost>false</UseAppHost>
    <NuGetAudit>false</NuGetAudit>
    <UseSharedCompilation>false</UseSharedCompilation>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.dll" />
    <Reference Include="$(MSBuildToolsPath)/Roslyn/bincore/Microsoft.CodeAnalysis.CSharp.dll" />
  </ItemGroup>
</Project>`

// cSharpOracle asks Roslyn, from the SDK of the dotnet on the PATH. It runs none of the tree's build.
func cSharpOracle() oracle {
	return oracle{name: "roslyn", languages: []string{"csharp"}, run: askRoslyn}
}

func askRoslyn(ctx context.Context, t tree) (records []record, err error) {
	scratch, err := os.MkdirTemp("", "compass-oracle-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := errors.Join(
		os.WriteFile(filepath.Join(scratch, "RoslynOracle.cs"), roslynProgram, 0o600),
		os.WriteFile(filepath.Join(scratch, "oracle.csproj"), []byte(roslynProject), 0o600),
	); err != nil {
		return nil, err
	}
	dotnet := func(args ...string) ([]byte, error) {
		var stderr strings.Builder
		command := exec.CommandContext(ctx, "dotnet", args...)
		command.Dir, command.Stdin, command.Stderr = scratch, strings.NewReader(strings.Join(t.files, "\n")), &stderr
		command.Env = append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1")
		output, err := command.Output()
		if err != nil {
			return nil, fmt.Errorf("dotnet %s: %w\n%s%s", args[0], err, output[max(len(output)-2000, 0):], stderr.String())
		}
		return output, nil
	}
	if _, err := dotnet("build", "--output", "built", "--source", scratch, "--disable-build-servers"); err != nil {
		return nil, err
	}
	output, err := dotnet(filepath.Join("built", "oracle.dll"), t.root)
	if err != nil {
		return nil, err
	}
	return readRecords(bytes.NewReader(output))
}
