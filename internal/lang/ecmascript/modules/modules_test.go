package modules

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/internal/lang"
)

// A project stands in for both the manifests and the tree.
type project struct {
	files    map[string][]byte
	settings lang.Settings
	reports  []string
}

func (p *project) Paths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.files)), func(file string) bool {
		return !IsManifest(path.Base(file)) || strings.Contains(file, "node_modules") || strings.HasPrefix(file, "../")
	})
}

func (p *project) Read(file string) ([]byte, bool) { text, ok := p.files[file]; return text, ok }
func (p *project) Has(file string) bool            { _, ok := p.files[file]; return ok }
func (p *project) Exists(file string) bool         { return p.Has(file) }
func (p *project) Setting(key string) []byte       { return p.settings[key] }
func (p *project) Above(string) (string, bool)     { return "", false }
func (p *project) RootName(int) string             { return "" }
func (p *project) Report(file string, _ int, _ string) {
	p.reports = append(p.reports, file)
}

const archive = `
-- ../base.json --
{ "compilerOptions": { "rootDirs": ["${configDir}/src", "${configDir}/generated"] } }
-- node_modules/@org/config/tsconfig.json --
{ "compilerOptions": { "paths": { "@/*": ["${configDir}/src/*"] } } } // no final newline follows
-- tsconfig.json --
{ "extends": ["@org/config", "../base", "./tsconfig.json"] }
-- package.json --
{ "workspaces": { "packages": ["libs/*", "!libs/old"] }, "dependencies": { "tool": "file:./tool" } }
-- libs/ui/package.json --
{ "name": "ui", "exports": { "./*": "./src/*.ts", "./private/*": null } }
-- libs/ui/src/button.ts --
-- libs/ui/src/private/key.ts --
-- libs/old/package.json --
{ "name": "old" }
-- libs/old/index.ts --
-- fixtures/package.json --
{ "name": "react"
-- tool/package.json --
{ "main": "lib" }
-- tool/lib/index.js --
-- src/a.ts --
-- src/typed.js --
-- src/typed.d.ts --
-- generated/b.ts --
`

func TestFind(t *testing.T) {
	p := &project{files: map[string][]byte{}}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.files[file.Name] = []byte(strings.TrimSpace(string(file.Data)))
	}
	p.settings = Load(p)
	if want := []string{"fixtures/package.json", "tsconfig.json"}; !slices.Equal(p.reports, want) {
		t.Errorf("got diagnostics for %q, want %q", p.reports, want)
	}
	for specifier, want := range map[string]Target{
		"@/a":               {File: "src/a.ts"},
		"./a?raw":           {File: "src/a.ts"},
		"./b":               {File: "generated/b.ts"},
		"./typed.js":        {File: "src/typed.d.ts"},
		"ui/button":         {File: "libs/ui/src/button.ts"},
		"tool":              {File: "tool/lib/index.js"},
		"old":               {External: "npm/old"},
		"react/jsx-runtime": {External: "npm/react"},
		"fs/promises":       {External: "node/fs"},
		"npm:@a/b@2/c":      {External: "npm/@a/b"},
		"ui/private/key":    {},
		"@/missing":         {},
		"../../outside":     {},
	} {
		if got := NewFinder(p).Find("src/main.ts", specifier); got != want {
			t.Errorf("%s: got %+v, want %+v", specifier, got, want)
		}
	}
}
