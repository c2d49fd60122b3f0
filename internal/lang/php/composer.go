package php

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/manifest"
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

func isManifest(base string) bool { return base == "composer.json" || base == "composer.lock" }

func loadProject(manifests lang.Manifests) lang.Settings {
	packages, locked := packageMap{}, map[string]string{}
	for _, file := range manifests.Paths() {
		document := manifest.Load(manifests, file, manifest.Composer)
		if folder := path.Dir(file); path.Base(file) == "composer.json" {
			packages[folder] = &composerPackage{folder, psr4Roots(document, folder)}
		}
		for _, p := range append(document.Items("packages"), document.Items("packages-dev")...) {
			for _, prefix := range append(p.Items("autoload", "psr-4"), p.Items("autoload", "psr-0")...) {
				if prefix := strings.Trim(prefix.Key, `\`); locked[prefix] == "" {
					locked[prefix] = p.Text("name")
				}
			}
		}
	}
	encodedPackages, _ := json.Marshal(packages) // strings, lists and maps always encode
	encodedLocked, _ := json.Marshal(locked)
	return lang.Settings{packagesKey: encodedPackages, lockedKey: encodedLocked}
}

func psr4Roots(document *manifest.Value, folder string) map[string][]string {
	roots := map[string][]string{}
	for _, prefix := range append(document.Items("autoload", "psr-4"), document.Items("autoload-dev", "psr-4")...) {
		for _, root := range prefix.All() {
			if root.Kind == manifest.String {
				roots[prefix.Key] = append(roots[prefix.Key], path.Join(folder, root.Literal))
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
	return p != nil && slices.Contains(p.filesOf(class), file)
}

// filesOf returns the files that PSR-4 leads to from a class, in no order.
func (p *composerPackage) filesOf(class string) (files []string) {
	for prefix, roots := range p.Roots {
		if rest, ok := strings.CutPrefix(class, prefix); ok {
			for _, root := range roots {
				files = append(files, path.Join(root, strings.ReplaceAll(rest, `\`, "/")+".php"))
			}
		}
	}
	return files
}

// lockedPackage returns the package of a composer.lock with the longest prefix of a name, or "".
func lockedPackage(e *eval.Evaluator, name string) string {
	locked := eval.Setting(e, lockedKey, decode[map[string]string])
	for locked[name] == "" && strings.Contains(name, `\`) {
		name = name[:strings.LastIndexByte(name, '\\')]
	}
	return locked[name]
}
