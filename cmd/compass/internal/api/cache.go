package api

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A cacheEntry is one file: a value, every look that led to it, and a checksum. A project has
// one for each tier and one for its layout, so the cache grows only with the number of projects.
// A damaged entry is a miss, and nothing expires by time.
type cacheEntry struct {
	file  string // empty if there is no cache
	force bool
}

func (p Project) cacheEntry(cache string, variant ...string) cacheEntry {
	if p.CacheDir == "" {
		return cacheEntry{}
	}
	key := fingerprint.For(cache).Text("project", p.File).Text("tsconfig", p.TSConfig).Text("root", p.Root)
	for _, part := range variant {
		key.Text("variant", part)
	}
	return cacheEntry{file: filepath.Join(p.CacheDir, cache, key.Key().String()), force: p.Force}
}

// thisProgram changes with an upgrade of Compass, which may extract otherwise.
func thisProgram() string {
	file, _ := os.Executable() // if unknown, so is its stat
	stat, _ := disk.StatPath(file)
	return fmt.Sprint(Schema, stat.Size, stat.Modified)
}

// load returns the value, if all that it was computed from is unchanged.
func (e cacheEntry) load() (value []byte, looks map[question]look, ok bool) {
	if e.file == "" || e.force {
		return nil, nil, false
	}
	data, err := os.ReadFile(e.file)
	end := len(data) - len(fingerprint.Digest{})
	if err != nil || end < 0 || fingerprint.Of(data[:end]) != fingerprint.Digest(data[end:]) {
		return nil, nil, false
	}
	r := wire.NewReader(data[:end])
	if r.Text() != thisProgram() {
		return nil, nil, false
	}
	looks = map[question]look{}
	for range r.Count() {
		q := question{kind: questionKind(r.Int()), about: r.Text(), how: r.Text()}
		var l look
		copy(l.answer[:], r.Bytes())
		if l.stat.Decode(r); !q.holds(l) {
			return nil, nil, false
		}
		looks[q] = l
	}
	return r.Bytes(), looks, true
}

func (e cacheEntry) store(value []byte, in *Inputs) error {
	if e.file == "" || in.unsteady {
		return nil
	}
	var w wire.Writer
	w.Text(thisProgram())
	w.Int(len(in.looks))
	for q, l := range in.looks {
		w.Int(int(q.kind))
		w.Text(q.about)
		w.Text(q.how)
		w.Bytes(l.answer[:])
		l.stat.Encode(&w)
	}
	w.Bytes(value)
	checksum := fingerprint.Of(w.Data)

	if err := os.MkdirAll(filepath.Dir(e.file), 0o700); err != nil {
		return err
	}
	return disk.ReplaceBytes(e.file, append(w.Data, checksum[:]...))
}

// Layout returns what a build tool says about where its output is, from the layout cache if it can.
//
// ask runs the tool, and must show the Inputs that it is given every file that can change the
// answer: those are the fingerprint. built returns a [NotBuilt] error if the answer leads to no
// artifact. A cached answer is then evicted, and the tool is asked once more.
func (in *Inputs) Layout(language string, ask func(*Inputs) ([]string, error), built func(answer []string) error) ([]string, error) {
	entry := in.project.cacheEntry("layouts", language)
	if stored, looks, ok := entry.load(); ok {
		if answer := wire.NewReader(stored).Texts(); built(answer) == nil {
			in.adopt(looks)
			return answer, nil
		}
		_ = os.Remove(entry.file) // if it stays, it is found wanting again
	}
	own := newInputs(in.project)
	own.Depend(in.project.File)
	answer, err := ask(own)
	if err == nil {
		err = built(answer)
	}
	if err != nil {
		return nil, err
	}
	in.adopt(own.looks)
	in.unsteady = in.unsteady || own.unsteady
	var w wire.Writer
	w.Texts(answer)
	_ = entry.store(w.Data, own) // storing the result will report the same fault
	return answer, nil
}

func (in *Inputs) adopt(looks map[question]look) {
	for q, l := range looks {
		in.record(q, l)
	}
}
