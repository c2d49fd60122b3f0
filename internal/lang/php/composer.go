package php

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/eval"
)

const (
	packagesKey = "php.packages"
	lockedKey   = "php.locked"
)

// A composerPackage is a folder with a composer.json.
type composerPackage struct {
	Folder string
	// Roots maps PSR-4 prefixes to folders, from the root of the tree.
	Roots map[string][]string
}

// packageMap holds packages by folder.
type packageMap map[string]*composerPackage

// A manifest is a composer.json, or a package in a composer.lock.
type manifest struct {
	Name        string   `json:"name"`
	Autoload    autoload `json:"autoload"`
	AutoloadDev autoload `json:"autoload-dev"`

	Packages    []manifest `json:"packages"`
	PackagesDev []manifest `json:"packages-dev"`
}

type autoload struct {
	PSR4 map[string]any `json:"psr-4"`
	PSR0 map[string]any `json:"psr-0"`
}

func isManifest(base string) bool { return base == "composer.json" || base == "composer.lock" }

func loadProject(manifests lang.Manifests) lang.Settings {
	packages, locked := packageMap{}, map[string]string{}
	for _, file := range manifests.Paths() {
		text, _ := manifests.Read(file)
		var m manifest
		// PHP writes an empty map as a list, so a value of another type is no fault.
		if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &m)); ok {
			manifests.Report(file, 1+bytes.Count(text[:min(int(fault.Offset), len(text))], []byte("\n")), fault.Error())
		}
		if folder := path.Dir(file); path.Base(file) == "composer.json" {
			packages[folder] = &composerPackage{folder, m.roots(folder)}
			continue
		}
		for _, p := range append(m.Packages, m.PackagesDev...) {
			for _, prefixes := range [...]map[string]any{p.Autoload.PSR4, p.Autoload.PSR0} {
				for prefix := range prefixes {
					if prefix = strings.Trim(prefix, `\`); locked[prefix] == "" {
						locked[prefix] = p.Name
					}
				}
			}
		}
	}
	encodedPackages, _ := json.Marshal(packages) // strings, lists and maps always encode
	encodedLocked, _ := json.Marshal(locked)
	return lang.Settings{packagesKey: encodedPackages, lockedKey: encodedLocked}
}

func (m manifest) roots(folder string) map[string][]string {
	roots := map[string][]string{}
	for _, prefixes := range [...]map[string]any{m.Autoload.PSR4, m.AutoloadDev.PSR4} {
		for prefix, value := range prefixes {
			folders, isList := value.([]any)
			if !isList {
				folders = []any{value}
			}
			for _, root := range folders {
				if root, ok := root.(string); ok {
					roots[prefix] = append(roots[prefix], path.Join(folder, root))
				}
			}
		}
	}
	return roots
}

func decode[T any](encoded []byte) (value T) {
	_ = json.Unmarshal(encoded, &value) // absent where there is no manifest
	return value
}

func composerPackages(e *eval.Evaluator) packageMap {
	return eval.Setting(e, packagesKey, decode[packageMap])
}

// around returns the innermost package that holds a file, or nil.
func (packages packageMap) around(file string) *composerPackage {
	for file != "." {
		if file = path.Dir(file); packages[file] != nil {
			return packages[file]
		}
	}
	return nil
}

// autoloads reports whether PSR-4 leads from a class to a file.
func (p *composerPackage) autoloads(class, file string) bool {
	if p == nil {
		return false
	}
	for prefix, roots := range p.Roots {
		if rest, ok := strings.CutPrefix(class, prefix); ok {
			for _, root := range roots {
				if path.Join(root, strings.ReplaceAll(rest, `\`, "/")+".php") == file {
					return true
				}
			}
		}
	}
	return false
}

// lockedPackage returns the package of a composer.lock with the longest prefix of a name, or "".
func lockedPackage(e *eval.Evaluator, name string) string {
	locked := eval.Setting(e, lockedKey, decode[map[string]string])
	for locked[name] == "" && strings.Contains(name, `\`) {
		name = name[:strings.LastIndexByte(name, '\\')]
	}
	return locked[name]
}
