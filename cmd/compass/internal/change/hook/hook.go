// Package hook puts Compass into git's hooks, and takes it out again.
//
// A shell script gets a marked block after its first line, so that it keeps its
// name and folder, by which hook managers find their work. Any other hook is set
// aside under its own name, and run from a new script. Uninstalling restores either
// byte for byte. Where a hook manager would rewrite the script, the block goes
// where that manager looks for its users' hooks.
package hook

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// The hooks that Compass can use.
const (
	PreCommit    = "pre-commit"
	PostCheckout = "post-checkout"
	PostMerge    = "post-merge"
)

// Names lists them all.
func Names() []string { return []string{PreCommit, PostCheckout, PostMerge} }

// Hooks are those of one repository.
type Hooks struct {
	// Folder is where git looks for them.
	Folder     string
	repository *gitsource.Repository
	// user is the repository's own folder, if other repositories may share Folder. Otherwise it is "".
	user string
}

// Open finds the hooks of a repository.
func Open(repository *gitsource.Repository) (*Hooks, error) {
	folder, err := repository.HooksFolder()
	if err != nil {
		return nil, err
	}
	common, err := repository.CommonDir()
	if err != nil {
		return nil, err
	}
	h := &Hooks{Folder: folder, repository: repository}
	_, inTree := repository.FromTop(folder)
	if below, err := filepath.Rel(common, folder); !inTree && (err != nil || !filepath.IsLocal(below)) {
		h.user = common
	}
	return h, nil
}

// optInKey is the setting by which a repository asks a shared hook to serve a root.
func optInKey(name string) string { return "compass." + name + ".root" }

// IsUninvited reports whether the hooks are shared, and this repository did not ask for the named one.
func (h *Hooks) IsUninvited(name string) bool {
	return h.user != "" && len(h.repository.Settings(optInKey(name))) == 0
}

// An Installation is a file from which a hook runs Compass.
type Installation struct {
	Path string
	// Roots are slash paths from the top of the working tree.
	Roots []string
}

// Installed says for which roots git would run Compass from the named hook. There may be none.
func (h *Hooks) Installed(name string) (Installation, error) {
	found := Installation{Roots: []string{}}
	p, err := h.places(name)
	if err != nil {
		return found, err
	}
	for _, s := range p.live {
		var roots []string
		if s == p.config && listsOurHook(s) {
			roots = []string{"."}
		}
		if s.block != nil && s.isActive() {
			roots = append(roots, s.block.roots...)
			if len(s.block.users) > 0 {
				roots = h.repository.Settings(optInKey(name))
			}
		}
		if len(roots) > 0 {
			found = Installation{s.path, union(found.Roots, roots...)}
		}
	}
	return found, nil
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, more))))
}

// Install adds a root to those that the named hook serves, and returns the files that it wrote.
// program, if set, is run where the PATH has no compass.
func (h *Hooks) Install(name, root, program string) (written []Installation, err error) {
	p, err := h.places(name)
	if err != nil {
		return nil, err
	}
	targets, err := p.targets(name, program)
	if err != nil {
		return nil, err
	}
	b := block{roots: []string{root}}
	for _, s := range p.all() {
		if s.block != nil {
			b = block{union(b.roots, s.block.roots...), union(b.users, s.block.users...)}
		}
	}
	roots := b.roots
	if h.user != "" {
		b.users, roots = union(b.users, h.user), union(h.repository.Settings(optInKey(name)), root)
		if err := h.repository.SetSettings(optInKey(name), roots); err != nil {
			return nil, err
		}
	}
	for _, s := range targets {
		if s == p.config {
			err = addToConfig(s, b)
		} else {
			err = s.install(name, b, program)
		}
		if err != nil {
			return nil, err
		}
		written = append(written, Installation{s.path, roots})
	}
	for _, s := range []*script{p.direct, p.legacy} { // where an earlier install may have put it
		if s.block != nil && !slices.Contains(targets, s) {
			err = errors.Join(err, s.uninstall(name))
		}
	}
	return written, err
}

// Uninstall undoes every Install, and returns the files that it changed. A shared
// script keeps its block for as long as another repository uses it.
func (h *Hooks) Uninstall(name string) (paths []string, err error) {
	p, err := h.places(name)
	if err == nil && h.user != "" {
		err = h.repository.SetSettings(optInKey(name), nil)
	}
	if err != nil {
		return nil, err
	}
	for _, s := range p.all() {
		if s.block == nil {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(s.block.users), func(user string) bool { return user == h.user || !exists(user) })
		if len(others) == 0 {
			err = s.uninstall(name)
		} else {
			err = s.write(strings.Replace(s.whole, userMark+strconv.Quote(h.user)+"\n", "", 1))
		}
		if err != nil {
			return paths, err
		}
		paths = append(paths, s.path)
	}
	return paths, nil
}
