package eval

// This file finds what files offer under a name. Thousands of files may offer one name, and
// each of them may look it up. Reading every offer each time would cost the square of
// their number, so rules can list the files first, and read only those that matter.

import (
	"slices"
	"sort"
	"strings"
)

// An offering is the answer to one question.
type offering struct {
	files   []string
	symbols []Symbol // nil until all are read
}

func (e *Evaluator) offering(q Question) offering {
	return e.offered.Get(q, func() offering {
		e.ask(q)
		return offering{files: e.world.Offering(q)}
	})
}

// Offerers returns the sorted paths of the files that offer a name. The list is frozen.
// Very rarely it holds a file that turns out to offer nothing.
func (e *Evaluator) Offerers(space Space, name string) []string {
	return e.offering(askOffered(space, name)).files
}

// Offered returns the symbols that files offer under a name, by path and then as written.
func (e *Evaluator) Offered(space Space, name string) []Symbol {
	q := askOffered(space, name)
	o := e.offering(q)
	if o.symbols == nil && len(o.files) > 0 {
		o.symbols = e.readOffers(q, o.files)
		e.offered[q] = o
	}
	return o.symbols
}

// OfferedBy is Offered for only some files, which may come in any order and need not exist.
func (e *Evaluator) OfferedBy(files []string, space Space, name string) []Symbol {
	q := askOffered(space, name)
	all := e.offering(q).files
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, offers := slices.BinarySearch(all, file)
		return !offers
	})
	slices.Sort(files)
	return e.readOffers(q, slices.Compact(files))
}

func (e *Evaluator) readOffers(q Question, files []string) (found []Symbol) {
	for _, file := range files {
		if u := e.world.Unit(file); u != nil {
			found = u.appendOffered(found, q)
		}
	}
	return slices.Clip(found)
}

// WithPrefix returns the part of a sorted list that starts with a prefix.
func WithPrefix(paths []string, prefix string) []string {
	start, _ := slices.BinarySearch(paths, prefix)
	paths = paths[start:]
	return slices.Clip(paths[:sort.Search(len(paths), func(i int) bool { return !strings.HasPrefix(paths[i], prefix) })])
}

// Within returns the sorted paths that lie in or below a folder.
func Within(paths []string, folder string) []string {
	if folder == "" || folder == "." {
		return paths
	}
	return WithPrefix(paths, folder+"/")
}

// Around narrows sorted paths down toward a file, a folder at a time. It stops when
// no more than enough are left, or when the next folder would leave none.
func Around(paths []string, file string, enough int) []string {
	for i := 0; i < len(file) && len(paths) > enough; i++ {
		if file[i] != '/' {
			continue
		}
		nearer := WithPrefix(paths, file[:i+1])
		if len(nearer) == 0 {
			break
		}
		paths = nearer
	}
	return paths
}
