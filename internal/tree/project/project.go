// Package project turns an ecosystem's manifests into settings, and records what
// it read to get them, so that it can tell when to do so again.
//
// Every answer is recorded, also that a file is absent. An answer about a
// scanned file is checked against its digest; any other is asked again.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// A Tree is what questions are asked of.
type Tree struct {
	// Root is absolute, and free of symbolic links.
	Root string
	// Stored is nil for the working tree.
	Stored *gitsource.Tree
	// Sparse, if set, has the files of the working tree that are not checked out.
	Sparse   *gitsource.Tree
	Snapshot *detect.Snapshot
	MaxBytes int64
}

// A Record is a loaded project. It is frozen.
type Record struct {
	Name        string
	Settings    lang.Settings
	Diagnostics []Diagnostic
	answers     []answer
}

// A Diagnostic is a fault in a manifest.
type Diagnostic struct {
	Path    string
	Line    int
	Message string
}

type kind int

const (
	askPaths kind = iota
	askHas
	askRead
	askAbove
	askRootName
	kinds
)

type question struct {
	kind    kind
	subject string
}

type answer struct {
	question
	digest fingerprint.Digest // zero for "no" and "absent"
}

func (q question) change() string {
	return [kinds]string{
		askPaths:    "the list of manifests changed",
		askHas:      q.subject + " came or went",
		askRead:     q.subject + " changed",
		askAbove:    "a " + q.subject + " above the root came or went",
		askRootName: "the root folder's name changed",
	}[q.kind]
}

// Need adds the project of a language to those that must be loaded, unless it is among them.
func Need(needed []*lang.Project, language *lang.Language) []*lang.Project {
	if p := language.Project; p != nil && p.Load != nil && !slices.Contains(needed, p) {
		return append(needed, p)
	}
	return needed
}

// Load runs a project's loader.
func Load(p *lang.Project, tree Tree) (*Record, error) {
	r := &recorder{Tree: tree, project: p, record: &Record{Name: p.Name}, asked: map[answer]bool{}}
	r.record.Settings = p.Load(r)
	return r.record, r.err
}

// Stale names an answer that is no longer true, or returns "".
func (record *Record) Stale(p *lang.Project, tree Tree) (cause string, err error) {
	r := &recorder{Tree: tree, project: p}
	for _, old := range record.answers {
		if r.askAgain(old.question) != old.digest || r.err != nil {
			return old.change(), r.err
		}
	}
	return "", nil
}

// A recorder is a lang.Manifests. Without a record, it keeps only the last answer.
type recorder struct {
	Tree
	project *lang.Project
	record  *Record
	asked   map[answer]bool
	last    fingerprint.Digest
	err     error
}

func (r *recorder) askAgain(q question) fingerprint.Digest {
	switch q.kind {
	case askPaths:
		r.Paths()
	case askHas:
		r.Has(q.subject)
	case askRead:
		if file := r.scanned(q.subject); file != nil && file.Class != detect.Unsupported {
			return file.Digest
		}
		r.Read(q.subject)
	case askAbove:
		r.Above(q.subject)
	default:
		levels, _ := strconv.Atoi(q.subject)
		r.RootName(levels)
	}
	return r.last
}

func (r *recorder) note(k kind, subject string, content []byte, present bool) {
	a := answer{question: question{k, subject}}
	if present {
		a.digest = fingerprint.Of(content)
	}
	if r.last = a.digest; r.record != nil && !r.asked[a] {
		r.asked[a] = true
		r.record.answers = append(r.record.answers, a)
	}
}

func (r *recorder) scanned(name string) *detect.File {
	if at, ok := r.Snapshot.Find(r.Snapshot.FolderLinks.Follow(name)); ok {
		return &r.Snapshot.Files[at]
	}
	return nil
}

func (r *recorder) Paths() (paths []string) {
	for i := range r.Snapshot.Files {
		file := &r.Snapshot.Files[i]
		if file.Class.Has(detect.Manifest) && r.project.IsManifest != nil && r.project.IsManifest(path.Base(file.Path)) {
			paths = append(paths, file.Path)
		}
	}
	r.note(askPaths, "", []byte(strings.Join(paths, "\x00")), true)
	return paths
}

func (r *recorder) Has(name string) bool {
	found := r.scanned(name) != nil
	r.note(askHas, name, nil, found)
	return found
}

func (r *recorder) Read(name string) ([]byte, bool) {
	name = path.Clean(name)
	data, ok := r.read(name)
	r.note(askRead, name, data, ok)
	if !ok {
		return nil, false
	}
	return detect.Text(data), true
}

func (r *recorder) read(name string) ([]byte, bool) {
	if file := r.scanned(name); path.IsAbs(name) || file != nil && file.Skip != detect.NotSkipped {
		return nil, false
	}
	name = r.Snapshot.FolderLinks.Follow(name)
	if r.Sparse.Absent(name) != nil || r.Stored != nil && r.Stored.Governs(name) {
		data, found, err := cmp.Or(r.Stored, r.Sparse).ReadFile(name, r.MaxBytes)
		r.err = cmp.Or(r.err, err)
		return data, found
	}
	full, err := filepath.EvalSymlinks(filepath.Join(r.Root, name))
	if err != nil {
		return nil, false
	}
	if inside, err := filepath.Rel(r.Root, full); filepath.IsLocal(name) && (err != nil || !filepath.IsLocal(inside)) {
		return nil, false
	}
	if info, err := os.Stat(full); err != nil || !info.Mode().IsRegular() || info.Size() > r.MaxBytes {
		return nil, false
	}
	data, err := os.ReadFile(full)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EISDIR) {
		r.err = err
	}
	return data, err == nil
}

func (r *recorder) Above(base string) (found string, ok bool) {
	for folder, up := r.Root, "../"; !ok && folder != filepath.Dir(folder); up += "../" {
		folder = filepath.Dir(folder)
		if r.Stored != nil && r.Stored.Governs(up+base) {
			if r.Stored.At(path.Join(r.Stored.Lead, up+base)) != nil {
				found, ok = up+base, true
			}
		} else if info, err := os.Stat(filepath.Join(folder, base)); err == nil && info.Mode().IsRegular() {
			found, ok = up+base, true
		}
	}
	r.note(askAbove, base, []byte(found), ok)
	return found, ok
}

func (r *recorder) RootName(levels int) string {
	parts := strings.Split(filepath.ToSlash(r.Root), "/")[1:]
	name := strings.Join(parts[len(parts)-min(max(levels, 0), len(parts)):], "/")
	r.note(askRootName, strconv.Itoa(levels), []byte(name), true)
	return name
}

func (r *recorder) Report(name string, line int, message string) {
	message = fmt.Sprintf("%.300s", message) // a parser may quote a line of any length
	if d := (Diagnostic{name, line, message}); !slices.Contains(r.record.Diagnostics, d) {
		r.record.Diagnostics = append(r.record.Diagnostics, d)
	}
}
