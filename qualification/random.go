package qualification

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

func (s *session) random() error {
	s.announce("copying the tree")
	if err := s.tree.Copy(s.ctx, s.options.Root); err != nil {
		return err
	}
	scanned, err := trial.Scan(s.ctx, string(s.tree))
	if err != nil {
		return err
	}
	e := editor{tree: s.tree, dice: rand.New(rand.NewPCG(s.options.Seed, 0)), word: regexp.MustCompile(`[\pL_][\pL\pN_]{2,}`)}
	for _, file := range scanned.Files {
		if file.HasContent() && file.Class.Has(detect.Source|detect.Manifest) {
			e.paths = append(e.paths, file.Path)
		}
	}
	if len(e.paths) == 0 {
		return errors.New("no source file to edit")
	}
	if _, err := s.tree.Update(s.ctx, s.options.Program, s.out()); err != nil {
		return err
	}
	s.report.Seed = s.options.Seed
	var steps []string
	for n := range s.options.Random {
		s.announce("edit %d of %d", n+1, s.options.Random)
		steps = append(steps, e.edit())
		if e.err != nil {
			return e.err
		}
		s.report.Edits++
		if _, err := s.update(steps...); err != nil {
			return err
		}
	}
	return nil
}

// An editor makes edits that depend on its seed and the tree alone. They know no
// language, so many leave a file broken, as people's edits do.
type editor struct {
	tree trial.Tree
	dice *rand.Rand
	word *regexp.Regexp
	// paths lists the files there are, and earlier what edits have replaced.
	paths   []string
	earlier []version
	err     error
}

type version struct {
	path string
	data []byte
}

func anyOf[T any](e *editor, items []T) T { return items[e.dice.IntN(len(items))] }

func (e *editor) edit() string {
	file := anyOf(e, e.paths)
	data := e.read(file)
	lines := bytes.SplitAfter(data, []byte("\n"))
	first := e.dice.IntN(len(lines))
	end := min(first+1+e.dice.IntN(20), len(lines))
	elsewhere := path.Join(path.Dir(anyOf(e, e.paths)), path.Base(file))

	switch kind := e.dice.IntN(12); {
	case kind == 0:
		e.write(file, bytes.Join(slices.Insert(lines, first, []byte("\n")), nil))
		return fmt.Sprintf("insert a blank line before %s:%d", file, first+1)
	case kind == 1:
		e.write(file, nil)
		return "empty " + file
	case kind == 2 && len(e.paths) > 1:
		e.remove(file)
		return "delete " + file
	case kind == 3:
		renamed := path.Join(path.Dir(anyOf(e, []string{file, elsewhere})), "x"+path.Base(file))
		e.write(renamed, data)
		e.remove(file)
		return fmt.Sprintf("rename %s to %s", file, renamed)
	case kind == 4:
		e.write(elsewhere, data)
		return fmt.Sprintf("copy %s to %s", file, elsewhere)
	case kind == 5:
		e.err = e.tree.Write(".compassignore", []byte(path.Base(file)+"\n"))
		return "ignore only " + path.Base(file)
	case kind <= 7 && len(e.earlier) > 0:
		old := anyOf(e, e.earlier)
		e.write(old.path, old.data)
		return "restore an earlier " + old.path
	case kind <= 9 && e.word.Match(data):
		words := e.word.FindAll(data, -1)
		from, to := anyOf(e, words), anyOf(e, words)
		e.write(file, e.word.ReplaceAllFunc(data, func(word []byte) []byte {
			if bytes.Equal(word, from) {
				return to
			}
			return word
		}))
		return fmt.Sprintf("replace %s by %s in %s", from, to, file)
	case kind == 10:
		other := anyOf(e, e.paths)
		e.write(other, append(e.read(other), bytes.Join(lines[first:end], nil)...))
		return fmt.Sprintf("append %s:%d-%d to %s", file, first+1, end, other)
	}
	e.write(file, bytes.Join(slices.Delete(lines, first, end), nil))
	return fmt.Sprintf("delete %s:%d-%d", file, first+1, end)
}

func (e *editor) read(file string) []byte {
	data, err := os.ReadFile(e.tree.Path(file))
	e.err = errors.Join(e.err, err)
	return data
}

func (e *editor) write(file string, data []byte) {
	if slices.Contains(e.paths, file) {
		e.earlier = append(e.earlier, version{file, e.read(file)})
	} else {
		e.paths = append(e.paths, file)
	}
	e.err = errors.Join(e.err, e.tree.Write(file, data))
}

func (e *editor) remove(file string) {
	e.earlier = append(e.earlier, version{file, e.read(file)})
	e.paths = slices.DeleteFunc(e.paths, func(p string) bool { return p == file })
	e.err = errors.Join(e.err, os.Remove(e.tree.Path(file)))
}
