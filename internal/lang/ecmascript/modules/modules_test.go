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
func (p *project) HasAppSources(string) bool       { return false }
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

// The answers are those of npm's semver package.
func TestSatisfies(t *testing.T) {
	for written, want := range map[string]string{
		"^1.2.0": "1.2.3 1.9.0", "^0.2": "0.2.5", "~1.2": "1.2.3", "1.x || >= 2.0.0": "1.2.3 1.9.0 2.0.0", ">1.2 <2": "1.9.0",
		"0.2.5 - 1.2": "0.2.5 1.2.3", "^2.0.0-rc.1": "2.0.0-rc.2 2.0.0", "=1.2.3": "1.2.3", "latest": "", "github:a/b": "",
	} {
		versions := slices.DeleteFunc(strings.Fields("0.2.5 1.2.3 1.9.0 2.0.0-rc.2 2.0.0"), func(v string) bool { return !satisfies(v, written) })
		if got := strings.Join(versions, " "); got != want {
			t.Errorf("%s: got %q, want %q", written, got, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`export default {resolve: {alias: {"@": resolve(__dirname, "src")}}, entry: ["/a", "../*"], kit: {}}`, "^1.x || 2 - 3")
	f.Fuzz(func(t *testing.T, script, text string) {
		p := &project{files: map[string][]byte{"package.json": []byte(text), "tsconfig.json": []byte(text)}}
		for _, tool := range []string{"vite", "tsup", "nuxt"} {
			p.files[tool+".config.ts"] = []byte(script)
		}
		p.settings = Load(p)
		if file := NewFinder(p).Find("a.ts", text).File; file != "" && !p.Has(file) {
			t.Errorf("found %q, which does not exist", file)
		}
		satisfies(script, text)
	})
}
