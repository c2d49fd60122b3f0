package ruby

// This file keeps the cost of a lookup from growing with the files that define its name.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
)

// manyFiles is the most files that are all read, of those that define one name.
const manyFiles = eval.MaxCandidates

// maxBodies is the most files that are read where each of them counts.
const maxBodies = 256

// likeliest returns the files that could be the nearest to define a name: the file being
// resolved and those that it requires, or else those of the nearest folder. Where they tie, it
// returns one more than could be an answer. The first file is added as a rival from elsewhere.
func (p *program) likeliest(space eval.Space, name string) []string {
	all := p.Offerers(space, name)
	if len(all) <= manyFiles {
		return all
	}
	var files []string
	for u := range p.requiredFiles() {
		if _, defines := slices.BinarySearch(all, u.Path); defines {
			files = append(files, u.Path)
		}
	}
	if len(files) == 0 {
		near := eval.Around(all, p.Own().Path, manyFiles)
		files = slices.Clone(near[:min(len(near), manyFiles+1)])
	}
	return append(files, all[0])
}

// offeredWithin returns all that is offered under a name. Past a limit on the files, which
// it reports, that is only what the likeliest offer.
func (p *program) offeredWithin(limit int, space eval.Space, name string) []eval.Symbol {
	if p.Exceeds(len(p.Offerers(space, name)), limit, "files that add to one class") {
		return p.OfferedBy(p.likeliest(space, name), space, name)
	}
	return p.Offered(space, name)
}

// membersInManyFiles returns those of a name, without reading the parts that have none.
func (p *program) membersInManyFiles(m *module, name string) (found []eval.Symbol) {
	space := membersOf(m.name)
	if addsUp := name[0] == '@' || name == includeField || name == prependField; addsUp {
		found = slices.Clone(p.offeredWithin(maxBodies, space, name))
	} else {
		found = p.OfferedBy(p.likeliest(space, name), space, name)
	}
	found = slices.DeleteFunc(found, func(s eval.Symbol) bool { return !p.mayLoad(s.Unit) })
	for _, body := range slices.Concat(m.unlisted, p.bodiesOf(m)[len(m.parts):]) {
		found = append(found, p.Named(body, name)...)
	}
	return found
}
