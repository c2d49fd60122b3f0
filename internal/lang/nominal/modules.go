package nominal

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// A Module is what one manifest builds: the files in and below its folder, but for
// those of another module.
type Module struct {
	// Folder is "" for the files that no manifest covers.
	Folder string
	// Needs lists the folders of the modules that it depends on.
	Needs []string
	// Closed says that it depends on no other module of the tree. A build script can't promise that.
	Closed bool
	// Imports lists the packages that each of its files imports whole, and Statics the types.
	Imports, Statics []string
	// Aliases gives the path that a name stands for in each of its files.
	Aliases map[string]string
	// Names lists what its assembly may be called, and Friends the assemblies that see its internal members.
	Names, Friends []string
}

// Settings records modules, by folder, with all that each depends on indirectly.
func (p *Platform) Settings(modules map[string]*Module) lang.Settings {
	settings := lang.Settings{}
	for folder, module := range modules {
		whole, reached := *module, map[string]bool{}
		for queue := slices.Clone(module.Needs); len(queue) > 0; queue = queue[1:] {
			if next := modules[queue[0]]; next != nil && !reached[queue[0]] {
				reached[queue[0]], whole.Closed = true, whole.Closed && next.Closed
				queue = append(queue, next.Needs...)
			}
		}
		whole.Folder, whole.Needs = folder, slices.Sorted(maps.Keys(reached))
		settings[p.moduleKey(folder)], _ = json.Marshal(whole) // strings always encode
	}
	return settings
}

func (p *Platform) moduleKey(folder string) string { return p.Name + " module " + folder }

func (r *Rules) moduleOf(e *eval.Evaluator, u *eval.Unit) *Module {
	return r.moduleAt(e, path.Dir(u.Path))
}

func (r *Rules) moduleAt(e *eval.Evaluator, folder string) *Module {
	return eval.Remember(e, folder, func() *Module {
		module := eval.Setting(e, r.Platform.moduleKey(folder), func(value []byte) *Module {
			module := new(Module)
			_ = json.Unmarshal(value, module) // without a value, it is no module
			return module
		})
		if module.Folder == "" && folder != "." {
			return r.moduleAt(e, path.Dir(folder))
		}
		return module
	})
}

func (r *Rules) sameModule(e *eval.Evaluator, a, b *eval.Unit) bool {
	return a == b || r.moduleOf(e, a).Folder == r.moduleOf(e, b).Folder
}

// AnyFriend stands for a name, or a part of one, that only the build knows.
const AnyFriend = "*"

// seesInternals reports whether a file may use the internal members of another. It
// may unless the other is in a project that its own refers to, and that has no such friend.
func (r *Rules) seesInternals(e *eval.Evaluator, from, u *eval.Unit) bool {
	own, other := r.moduleOf(e, from), r.moduleOf(e, u)
	if own.Folder == other.Folder || !slices.Contains(own.Needs, other.Folder) || slices.Contains(own.Names, AnyFriend) {
		return true
	}
	grants := func(folder string) bool {
		at := r.moduleAt(e, folder).Folder
		return at == other.Folder || at == "" // a file that projects share
	}
	return slices.ContainsFunc(append([]string{AnyFriend}, own.Names...), func(name string) bool {
		matches := func(pattern string) bool { is, _ := path.Match(pattern, name); return is }
		return slices.ContainsFunc(other.Friends, matches) || slices.ContainsFunc(e.Tags(r.Platform.friends(name)), grants)
	})
}

// A distance orders the places where a file's build looks for a name.
type distance int

const (
	inFile distance = iota
	inSourceRoot
	inModule
	inDependency
	elsewhere
	inTests // seen from what is no test
	unreachable
)

func (r *Rules) distance(e *eval.Evaluator, from *eval.Unit, file string) distance {
	if file == from.Path {
		return inFile
	}
	own, other := r.moduleOf(e, from), r.moduleAt(e, path.Dir(file))
	_, needed := slices.BinarySearch(own.Needs, other.Folder)
	switch {
	case own.Folder != other.Folder && !needed && own.Closed && other.Folder != "":
		return unreachable
	case own.Folder == other.Folder && !r.Platform.CLR && strings.HasPrefix(file, eval.Derived(from, sourceRoot)):
		return inSourceRoot
	case !r.Platform.CLR && r.IsTest(file) && !r.IsTest(from.Path):
		return inTests
	case own.Folder == other.Folder:
		return inModule
	case needed:
		return inDependency
	}
	return elsewhere
}

// sourceRoot returns, with a final slash, the folder that a file's package starts in.
func sourceRoot(u *eval.Unit) string {
	folder := path.Dir(u.Path) + "/"
	return strings.TrimSuffix(folder, strings.ReplaceAll(u.Facts.Package, ".", "/")+"/")
}

// foldersOf returns those that add to a package, as far as a file can see them.
func (r *Rules) foldersOf(e *eval.Evaluator, from *eval.Unit, pkg string) []string {
	folders := slices.Clone(e.Tags(r.Platform.folders(pkg)))
	distance := func(folder string) distance { return r.distance(e, from, folder+"/_") }
	limit := inTests
	if slices.ContainsFunc(folders, func(folder string) bool { return distance(folder) <= inDependency }) {
		limit = inDependency
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return distance(folder) > limit })
}
