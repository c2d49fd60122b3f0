package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// gems has a tag for each folder with a gemspec.
func gems() eval.Space { return eval.SpaceOf("ruby", "gems") }

func (rules) Module(e *eval.Evaluator, from *eval.Unit, feature string, mode facts.Mode) *eval.Type {
	for folder := path.Dir(from.Path); mode != 0; folder = path.Dir(folder) {
		if u := featureIn(e, folder, feature); u != nil {
			return eval.FileModule(u)
		} else if mode == fromFile || folder == "." {
			return eval.Unknown
		}
	}
	if u := onLoadPath(e, from, feature); u != nil {
		return eval.FileModule(u)
	}
	// A gem goes by its first folder, unless it only adds to one of the tree.
	if gem, _, nested := strings.Cut(feature, "/"); !nested || onLoadPath(e, from, gem) == nil {
		feature = gem
	}
	return eval.ExternalPackage("gem", feature)
}

// onLoadPath searches the lib, test and spec folders around a file, and then the tree's gems.
func onLoadPath(e *eval.Evaluator, from *eval.Unit, feature string) *eval.Unit {
	var folders []string
	for folder := from.Path; folder != "."; {
		folder = path.Dir(folder)
		if base := path.Base(folder); base == "test" || base == "spec" {
			folders = append(folders, folder)
		}
		folders = append(folders, path.Join(folder, "lib"))
	}
	for _, gem := range e.Tags(gems()) {
		if !isTest(path.Join(gem, "gemspec")) {
			folders = append(folders, path.Join(gem, "lib"))
		}
	}
	for _, folder := range folders {
		if u := featureIn(e, folder, feature); u != nil && u != from {
			return u
		}
	}
	return nil
}

func featureIn(e *eval.Evaluator, folder, feature string) *eval.Unit {
	if extension := path.Ext(feature); extension != ".rb" && extension != ".rake" {
		feature += ".rb"
	}
	return e.File(path.Join(folder, feature))
}

// isRequired reports whether the file being resolved loads another, directly or not.
func (p *program) isRequired(u *eval.Unit) bool { return p.requiredFiles()[u] }

// requiredFiles includes the file being resolved.
func (p *program) requiredFiles() map[*eval.Unit]bool {
	if p.required == nil {
		p.required = map[*eval.Unit]bool{p.Own(): true}
		for queue := []*eval.Unit{p.Own()}; len(queue) > 0; queue = queue[1:] {
			for _, field := range p.Named(queue[0].Root(), requireField) {
				if loaded := p.DeclaredType(field).Sym.Unit; loaded != nil && !p.required[loaded] {
					p.required[loaded], queue = true, append(queue, loaded)
				}
			}
		}
	}
	return p.required
}

// mayLoad takes all of a project's code to be loaded, as an autoloader would have it,
// but a test's helpers only by the tests beside them, and a test only by what requires it.
func (p *program) mayLoad(u *eval.Unit) bool {
	tested := testedFolder(u.Path)
	return tested == "" || u == p.Own() || tested == testedFolder(p.Own().Path) && !isTestCase(u.Path) || p.isRequired(u)
}

// required is the nearness of a file that is known to be loaded.
const required = 1000

// nearness is highest for the file being resolved. Below required, it counts the folders that the two share.
func (p *program) nearness(u *eval.Unit) int {
	switch {
	case u == p.Own():
		return required + 1
	case u.IsPrelude():
		return -1
	case p.isRequired(u):
		return required
	}
	own, same := p.Own().Path, 0
	for same < min(len(own), len(u.Path)) && own[same] == u.Path[same] {
		same++
	}
	return min(strings.Count(own[:same], "/"), required-1)
}

// A choice is the nearest among rival definitions. One that wins only by its folder is in doubt.
type choice struct {
	rivals  []eval.Symbol
	inDoubt bool
}

func (p *program) nearest(rivals []eval.Symbol) choice {
	if !slices.ContainsFunc(rivals, func(s eval.Symbol) bool { return s.Unit != rivals[0].Unit }) {
		return choice{rivals: rivals}
	}
	best := -1
	for _, s := range rivals {
		best = max(best, p.nearness(s.Unit))
	}
	return choice{slices.DeleteFunc(slices.Clone(rivals), func(s eval.Symbol) bool { return p.nearness(s.Unit) < best }), best < required}
}

// meanings sees each rival through what env gives, if there is an env.
func (p *program) meanings(c choice, env func(eval.Symbol) *eval.Env) (found []eval.Meaning) {
	if p.Exceeds(len(c.rivals), eval.MaxCandidates, "definitions of one name") {
		return eval.Just(eval.Unknown)
	}
	for i, s := range c.rivals {
		if found = append(found, eval.Meaning{Syms: c.rivals[i : i+1 : i+1]}); env != nil {
			found[i].Env = env(s)
		}
	}
	return doubted(found, c.inDoubt)
}
