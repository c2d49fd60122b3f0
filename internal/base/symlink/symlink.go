// Package symlink follows symbolic links among the slash paths of one tree, without
// touching the disk. So a working tree and a commit of it give the same answers.
package symlink

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/wire"
)

// maxHops is Linux's limit on the links in one path.
const maxHops = 40

// Resolve returns a path from the tree's top with every link in it followed; the top
// itself is ".". readLink gives a link's target, from the link's own folder. Resolve
// fails on a cycle, and on a path that leaves the tree.
func Resolve(name string, readLink func(name string) (target string, isLink bool)) (resolved string, ok bool) {
	resolved = "."
	for hops := 0; name != ""; {
		var first string
		first, name, _ = strings.Cut(name, "/")
		next := path.Join(resolved, first)
		target, isLink := readLink(next)
		switch {
		case next == ".." || isLink && (hops == maxHops || path.IsAbs(target)):
			return "", false
		case isLink:
			name = target + "/" + name
			hops++
		default:
			resolved = next
		}
	}
	return resolved, true
}

// Folders maps each link to a folder to that folder's own path, which has no link in it.
type Folders map[string]string

// Follow returns the own path of what a clean path names.
func (f Folders) Follow(name string) string {
	if len(f) == 0 || path.IsAbs(name) {
		return name
	}
	own := "."
	for part := range strings.SplitSeq(name, "/") {
		own = path.Join(own, part)
		own = cmp.Or(f[own], own)
	}
	return own
}

// Through returns, sorted, the paths that lead through one link to a file's own path.
func (f Folders) Through(own string) (names []string) {
	for link, target := range f {
		if rest, below := strings.CutPrefix(own, strings.TrimPrefix(target+"/", "./")); below {
			names = append(names, link+"/"+rest)
		}
	}
	slices.Sort(names)
	return names
}

// Encode writes f.
func (f Folders) Encode(w *wire.Writer) {
	w.Int(len(f))
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w.Text(name)
		w.Text(f[name])
	}
}

// DecodeFolders reads what Encode wrote.
func DecodeFolders(r *wire.Reader) Folders {
	f := Folders{}
	for range r.Count() {
		name := r.Text()
		f[name] = r.Text()
	}
	return f
}
