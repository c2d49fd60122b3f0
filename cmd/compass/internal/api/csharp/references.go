package csharp

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
)

// request is what Describe.cs reads. Of references with one file name, it takes the first.
type request struct {
	Assembly   string
	References []reference
}

type reference struct {
	Path, Version string
	Standard      bool
}

// findReferences returns the packages that were restored, the DLLs beside the target, and the runtime's.
func findReferences(in *api.Inputs, l layout) ([]reference, error) {
	references, err := restored(in, l)
	output := filepath.Dir(l.TargetPath)
	for _, name := range in.Find(output, []string{"*.dll"}, "*") {
		references = append(references, reference{Path: filepath.Join(output, name)})
	}
	for _, r := range references {
		in.Depend(r.Path)
	}
	return append(references, runtime(l)...), err
}

func restored(in *api.Inputs, l layout) (references []reference, err error) {
	var assets struct {
		Targets        map[string]map[string]struct{ Compile map[string]any }
		Libraries      map[string]struct{ Path, Type string }
		PackageFolders map[string]any
	}
	text, err := in.Text(l.ProjectAssetsFile)
	if errors.Is(err, fs.ErrNotExist) { // what is missed for it is reported as unresolved
		return nil, nil
	} else if err == nil {
		err = json.Unmarshal(text, &assets)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Base(l.ProjectAssetsFile), err)
	}
	for _, target := range slices.Sorted(maps.Keys(assets.Targets)) {
		// A key is the short name, or one such as ".NETStandard,Version=v2.0".
		short := strings.NewReplacer(".netframework,version=v", "net", ".net", "net", ",version=v", "").Replace(strings.ToLower(target))
		if len(assets.Targets) > 1 && parseFramework(short) != parseFramework(l.TargetFramework) && strings.ReplaceAll(short, ".", "") != l.TargetFramework {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(assets.Targets[target])) {
			_, version, _ := strings.Cut(name, "/")
			for _, file := range slices.Sorted(maps.Keys(assets.Targets[target][name].Compile)) {
				for _, folder := range slices.Sorted(maps.Keys(assets.PackageFolders)) {
					if dll := filepath.Join(folder, assets.Libraries[name].Path, file); strings.HasSuffix(dll, ".dll") && in.Exists(dll) {
						references = append(references, reference{Path: dll, Version: version})
					}
				}
			}
		}
	}
	return references, nil
}

// runtime returns the reference assemblies that come with the SDK, of the latest version first.
func runtime(l layout) (references []reference) {
	packs, _ := fs.Glob(os.DirFS(l.NetCoreRoot), "packs/Microsoft.*.App.Ref/*/ref/net*/*.dll")
	version := func(file string) string { return "v" + strings.Split(file, "/")[2] }
	slices.SortStableFunc(packs, func(a, b string) int { return semver.Compare(version(b), version(a)) })
	for _, file := range packs {
		references = append(references, reference{Path: filepath.Join(l.NetCoreRoot, file), Standard: true})
	}
	return references
}
