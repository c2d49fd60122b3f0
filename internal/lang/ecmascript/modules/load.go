package modules

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// IsManifest reports whether Load starts from files with this base name.
func IsManifest(base string) bool {
	return base == "package.json" || base == "pnpm-workspace.yaml" || base == "rush.json" || isConfig(base) || manifest.ToolOf(base) != ""
}

func isConfig(base string) bool {
	return (strings.HasPrefix(base, "tsconfig") || strings.HasPrefix(base, "jsconfig")) && strings.HasSuffix(base, ".json")
}

type loader struct {
	manifests  manifest.Files
	settings   lang.Settings
	folders    map[string]*folder
	packages   []*member
	configs    manifest.TSConfigs
	workspaces map[string]*workspace // by root
	// generated are the folders in which frameworks write a tsconfig.
	generated []string
}

// Load reads the manifests of a tree.
func Load(manifests manifest.Files) lang.Settings {
	l := &loader{manifests: manifests, settings: lang.Settings{}, folders: map[string]*folder{}, workspaces: map[string]*workspace{}}
	l.configs = manifest.TSConfigs{Read: l.readConfig, Member: l.linked, Report: func(file string, err error) { manifest.Report(manifests, file, err) }}
	paths := manifests.Paths()
	for _, file := range paths {
		if path.Base(file) == "package.json" {
			l.addPackage(file)
		}
	}
	for _, file := range paths {
		if manifest.ToolOf(path.Base(file)) != "" {
			l.addTool(file)
		}
	}
	l.linkPackages(paths) // before the configs, which may extend a member's
	for _, file := range paths {
		if isConfig(path.Base(file)) {
			l.addConfig(file)
		}
	}
	for dir, f := range l.folders {
		l.settings[folderKey(dir)] = f.encode()
	}
	return l.settings
}

func (l *loader) folder(dir string) *folder {
	if l.folders[dir] == nil {
		l.folders[dir] = new(folder)
	}
	return l.folders[dir]
}
