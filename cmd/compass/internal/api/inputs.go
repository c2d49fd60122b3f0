package api

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

// maxArtifactBytes is far above any DLL, jar or lockfile.
const maxArtifactBytes = 1 << 30

// Inputs is an extractor's view of the machine. Each answer is recorded, also that a file is
// absent, and the result is computed again when one changes. Paths are absolute, unless a
// method says otherwise. It is safe for concurrent use.
type Inputs struct {
	project Project
	started time.Time

	mu    sync.Mutex
	looks map[question]look
	// unsteady says that something changed under the extractor, so its result can't be kept.
	unsteady bool
}

type question struct {
	kind       questionKind
	about, how string
}

type questionKind int

const (
	fileContent questionKind = iota
	fileExists
	listing
	variable
	program
)

type look struct {
	answer fingerprint.Digest
	stat   disk.Stat // of a file that was settled when read: while it holds, so does the answer
}

func newInputs(p Project) *Inputs {
	return &Inputs{project: p, started: time.Now(), looks: map[question]look{}}
}

func (in *Inputs) record(q question, l look) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if earlier, ok := in.looks[q]; ok && earlier.answer != l.answer {
		in.unsteady = true
	}
	in.looks[q] = l
}

func (in *Inputs) recordText(q question, answer string) {
	in.record(q, look{answer: fingerprint.Of([]byte(answer))})
}

func contentLook(content disk.Content, err error, readAt time.Time) (l look) {
	if err != nil {
		return l
	}
	if l.answer = fingerprint.Of(content.Data); content.Steady && content.Stat.SettledAt(readAt) {
		l.stat = content.Stat
	}
	return l
}

// Read returns a file's bytes.
func (in *Inputs) Read(file string) ([]byte, error) {
	now := time.Now()
	content, err := disk.Read(file, maxArtifactBytes)
	in.record(question{kind: fileContent, about: file}, contentLook(content, err, now))
	return content.Data, err
}

// Text returns a file as clean UTF-8. It suits project files, which may lie anywhere.
func (in *Inputs) Text(file string) ([]byte, error) {
	data, err := in.Read(file)
	return detect.Text(data), err
}

// ReadManifest reads a project file with one of package manifest's readers, and names the file in an error.
func ReadManifest[T any](in *Inputs, file string, parse func(text []byte) (T, error)) (parsed T, err error) {
	text, err := in.Text(file)
	if err == nil {
		parsed, err = parse(text)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", filepath.Base(file), err)
	}
	return parsed, err
}

// Source is Text for a slash path from root. It refuses a symbolic link that leads outside
// root, and a file past the size that `compass update` reads.
func (in *Inputs) Source(root, file string) ([]byte, error) {
	now, inside := time.Now(), file
	if in.project.Root != "" {
		inside, _ = filepath.Rel(in.project.Root, filepath.Join(root, file)) // or "", which is no file
		root, inside = in.project.Root, filepath.ToSlash(inside)
	}
	content, err := disk.ReadInside(root, inside, detect.DefaultMaxSourceBytes)
	in.record(question{kind: fileContent, about: inside, how: root}, contentLook(content, err, now))
	if pathError, ok := err.(*fs.PathError); ok {
		err = pathError.Err // its path is absolute
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return detect.Text(content.Data), nil
}

// Depend records files that a child process reads, or would if they existed. It may be called
// afterwards: a file that was written since the extraction began keeps the result out of the cache.
func (in *Inputs) Depend(files ...string) {
	for _, file := range files {
		_, _ = in.Read(file) // absence is an answer too
		if stat, err := disk.StatPath(file); err == nil && stat.Changed > in.started.UnixNano() {
			in.mu.Lock()
			in.unsteady = true
			in.mu.Unlock()
		}
	}
}

// Exists reports whether there is a regular file at a path.
func (in *Inputs) Exists(file string) bool {
	q := question{kind: fileExists, about: file}
	answer := q.ask()
	in.recordText(q, answer)
	return answer != ""
}

// Nearest returns the first file with one of these names in dir or a folder above it, or "".
// It also depends on that file's content.
func (in *Inputs) Nearest(dir string, names ...string) string {
	for {
		for _, name := range names {
			if file := filepath.Join(dir, name); in.Exists(file) {
				in.Depend(file)
				return file
			}
		}
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Find returns the sorted slash paths from dir of the files below it whose base name matches one
// of names, as path.Match has it. A pattern that ends in '/' matches folders. Find enters no
// symbolic link, no .git, and no folder whose name matches skip: "*" keeps it to dir itself.
func (in *Inputs) Find(dir string, names []string, skip ...string) []string {
	q := question{kind: listing, about: dir, how: strings.Join(names, "\x00") + "\x01" + strings.Join(skip, "\x00")}
	answer := q.ask()
	in.recordText(q, answer)
	return strings.FieldsFunc(answer, func(r rune) bool { return r == 0 })
}

// Getenv returns environment variables' values, joined.
func (in *Inputs) Getenv(names ...string) string {
	var values strings.Builder
	for _, name := range names {
		q := question{kind: variable, about: name}
		in.recordText(q, q.ask())
		values.WriteString(q.ask())
	}
	return values.String()
}

// Program depends on which file a program's name or path leads to, and on that file's stat.
func (in *Inputs) Program(name string) {
	q := question{kind: program, about: name}
	in.recordText(q, q.ask())
}

// ask answers any question but one about a file's content.
func (q question) ask() string {
	switch q.kind {
	case fileExists:
		if _, err := disk.StatPath(q.about); err == nil {
			return "yes"
		}
	case listing:
		names, skip, _ := strings.Cut(q.how, "\x01")
		found := find(q.about, "", strings.Split(names, "\x00"), strings.Split(skip, "\x00"))
		slices.Sort(found)
		return strings.Join(found, "\x00")
	case variable:
		return os.Getenv(q.about)
	case program:
		file, _ := exec.LookPath(q.about)
		stat, _ := disk.StatPath(file)
		return fmt.Sprint(file, stat)
	}
	return ""
}

// holds reports whether the question would get the same answer now.
func (q question) holds(l look) bool {
	if q.kind != fileContent {
		return fingerprint.Of([]byte(q.ask())) == l.answer
	}
	if stat, err := disk.StatPath(filepath.Join(q.how, q.about)); err == nil && stat == l.stat {
		return true
	}
	var content disk.Content
	var err error
	if q.how == "" {
		content, err = disk.Read(q.about, maxArtifactBytes)
	} else {
		content, err = disk.ReadInside(q.how, q.about, detect.DefaultMaxSourceBytes)
	}
	return contentLook(content, err, time.Time{}).answer == l.answer
}

func find(root, dir string, names, skip []string) (found []string) {
	entries, _ := os.ReadDir(filepath.Join(root, dir)) // a missing folder holds nothing
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() {
			if name != ".git" && !matchesAny(skip, name) {
				found = append(found, find(root, path.Join(dir, name), names, skip)...)
			}
			name += "/"
		}
		if matchesAny(names, name) {
			found = append(found, path.Join(dir, name))
		}
	}
	return found
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}
