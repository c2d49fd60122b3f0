// Package outdir tells what Compass wrote in an output folder from what it did not, and
// keeps the folder's lock.
//
// A user can name any folder for the output, also one that has files of theirs. So nothing is
// deleted, replaced or hidden from git merely because it lies there: it must have a name
// that Compass uses, in a folder that shows Compass's traces.
package outdir

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/graphdoc"
)

const (
	// Default names the output folder in the root.
	Default = "compass-out"
	// Header starts each .gitignore and .gitattributes that Compass writes.
	Header = "# Written by Compass.\n"
)

// HasHeader reports whether the file at a path starts with Header, whatever its line ends.
func HasHeader(path string) bool {
	text, _ := os.ReadFile(path) // what can't be read is not known to be ours
	return bytes.HasPrefix(text, bytes.TrimSpace([]byte(Header)))
}

// IsOurs reports whether a folder is one that Compass has used, or has the default name.
func IsOurs(out string) bool {
	if filepath.Base(out) == Default || CacheOf(out).hasLock() || HasHeader(filepath.Join(out, ".gitignore")) {
		return true
	}
	_, err := graphdoc.ReadManifest(out)
	return err == nil
}

// IsCommittedGraph reports whether a folder is as git checks it out under commit_outputs:
// it has graph.json, and no manifest.
func IsCommittedGraph(out string) bool {
	return !exists(filepath.Join(out, graphdoc.ManifestName)) && exists(filepath.Join(out, graphdoc.GraphName)) &&
		(HasHeader(filepath.Join(out, ".gitattributes")) || HasHeader(filepath.Join(out, ".gitignore")) && !CacheOf(out).hasLock())
}

// InTheWay names a file of the user's that a build would replace, remove or hide, or returns "".
func InTheWay(out string) string {
	cache := CacheOf(out)
	if filepath.Base(out) == Default {
		return ""
	}
	if name := cache.stranger(); name != "" {
		return "cache/" + name
	}
	taken := ""
	if entries, err := os.ReadDir(string(cache)); len(entries) > 0 || err != nil && exists(string(cache)) || isLink(string(cache)) {
		taken = "cache"
	}
	for _, name := range [...]string{graphdoc.ViewerName, graphdoc.ReportName, graphdoc.GraphName, graphdoc.ManifestName} {
		if exists(filepath.Join(out, name)) {
			taken = name
		}
	}
	// The traces are looked for second, as a build that is under way made its lock first.
	if taken == "" || IsOurs(out) {
		return ""
	}
	return taken
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
