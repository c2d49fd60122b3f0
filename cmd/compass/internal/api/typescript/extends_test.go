package typescript

import (
	"path/filepath"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
)

func TestConfigFromAPackage(t *testing.T) {
	for extends, manifest := range map[string]string{
		"@acme/config":        `{"exports": {".": "./base.json"}}`,
		"@acme/config/strict": `{"exports": {"./strict": {"default": "./base.json"}}}`,
		"@acme/config/base":   `{}`,
		"config":              `{"tsconfig": "base.json"}`,
	} {
		root := t.TempDir()
		p := api.Project{File: filepath.Join(root, "p/package.json"), TSConfig: filepath.Join(root, "p/tsconfig.json"), CacheDir: t.TempDir()}
		apitest.Write(t, p.File, `{"name": "p", "main": "out/index.js"}`)
		apitest.Write(t, p.TSConfig, `{"extends": "`+extends+`"}`)
		for _, folder := range []string{"one", "two"} {
			apitest.Write(t, filepath.Join(p.Dir(), folder, "index.ts"), "export const "+folder+" = 1")
		}
		for _, folder := range []string{"one", "two"} { // the second shows that the base is in the cache's key
			for _, name := range []string{"@acme/config", "config"} {
				apitest.Write(t, filepath.Join(root, "node_modules", name, "package.json"), manifest)
				apitest.Write(t, filepath.Join(root, "node_modules", name, "base.json"),
					`{"compilerOptions": {"outDir": "${configDir}/out", "rootDir": "${configDir}/`+folder+`"}}`)
			}
			apitest.Contains(t, apitest.Extract(t, New(p), api.Source).Stubs, "const "+folder)
		}
	}
}
