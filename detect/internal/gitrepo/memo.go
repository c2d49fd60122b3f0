package gitrepo

import (
	"maps"
	"slices"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A Memo keeps what each repository's index answered in one scan, by the path of
// the repository. Decoding an index costs more than statting all of its files,
// and from one scan to the next the ignored paths are mostly the same.
type Memo map[string]Answers

// Answers hold for as long as the index has the same stat.
type Answers struct {
	index      disk.Stat
	tracked    map[string]bool
	links      []string
	knowsLinks bool
}

// Improves reports whether m answers something that old does not.
func (m Memo) Improves(old Memo) bool {
	for repository, answers := range m {
		before := old[repository]
		if before.index != answers.index || before.knowsLinks != answers.knowsLinks {
			return true
		}
		for path := range answers.tracked {
			if _, known := before.tracked[path]; !known {
				return true
			}
		}
	}
	return false
}

// Encode writes m.
func (m Memo) Encode(w *wire.Writer) {
	w.Int(len(m))
	for _, repository := range slices.Sorted(maps.Keys(m)) {
		answers := m[repository]
		w.Text(repository)
		answers.index.Encode(w)
		w.Bool(answers.knowsLinks)
		w.Texts(answers.links)
		w.Int(len(answers.tracked))
		for _, path := range slices.Sorted(maps.Keys(answers.tracked)) {
			w.Text(path)
			w.Bool(answers.tracked[path])
		}
	}
}

// DecodeMemo reads what Encode wrote.
func DecodeMemo(r *wire.Reader) Memo {
	m := Memo{}
	for range r.Count() {
		repository := r.Text()
		var answers Answers
		answers.index.Decode(r)
		answers.knowsLinks, answers.links = r.Bool(), r.Texts()
		count := r.Count()
		answers.tracked = make(map[string]bool, count)
		for range count {
			path := r.Text()
			answers.tracked[path] = r.Bool()
		}
		m[repository] = answers
	}
	return m
}
