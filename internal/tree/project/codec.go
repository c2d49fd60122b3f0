package project

import (
	"maps"
	"slices"

	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang"
)

// Encode writes the record.
func (record *Record) Encode(w *wire.Writer) {
	w.Text(record.Name)
	w.Int(len(record.Settings))
	for _, key := range slices.Sorted(maps.Keys(record.Settings)) {
		w.Text(key)
		w.Bytes(record.Settings[key])
	}
	w.Int(len(record.Diagnostics))
	for _, d := range record.Diagnostics {
		w.Text(d.Path)
		w.Int(d.Line)
		w.Text(d.Message)
	}
	w.Int(len(record.answers))
	for _, a := range record.answers {
		w.Int(int(a.kind))
		w.Text(a.subject)
		w.Hash(a.digest)
	}
}

// Decode reads what Encode wrote. The settings share the reader's memory.
func Decode(r *wire.Reader) *Record {
	record := &Record{Name: r.Text(), Settings: lang.Settings{}}
	for range r.Count() {
		key := r.Text()
		record.Settings[key] = r.Bytes()
	}
	for range r.Count() {
		record.Diagnostics = append(record.Diagnostics, Diagnostic{r.Text(), r.Int(), r.Text()})
	}
	record.answers = make([]answer, r.Count())
	for i := range record.answers {
		record.answers[i] = answer{question{kind(r.Below(int(kinds))), r.Text()}, r.Hash()}
	}
	return record
}
