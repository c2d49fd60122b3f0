// Package outdiff compares an output folder with that of a clean build.
package outdiff

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
)

// A Difference has the fields of engine.Difference.
type Difference struct {
	Artifact       string
	Extra, Missing []string
	Omitted        int
}

// Compare returns the files of the clean folder that the published one lacks or
// has otherwise, machine state aside.
func Compare(published, clean string) (differences []Difference, err error) {
	got, want := os.DirFS(published), os.DirFS(clean)
	err = fs.WalkDir(want, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "cache" {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		wanted, err := fs.ReadFile(want, name)
		if err != nil {
			return err
		}
		found, err := fs.ReadFile(got, name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !bytes.Equal(found, wanted) {
			differences = append(differences, compareLines(name, found, wanted))
		}
		return nil
	})
	return differences, err
}

const maxShownLines, maxShownBytes = 20, 1000

// compareLines finds the lines that either version has more often than the other.
func compareLines(name string, published, clean []byte) Difference {
	d := Difference{Artifact: name}
	d.Extra = surplus(string(published), string(clean), &d.Omitted)
	d.Missing = surplus(string(clean), string(published), &d.Omitted)
	return d
}

func surplus(text, other string, omitted *int) (lines []string) {
	counts := map[string]int{}
	for line := range strings.Lines(other) {
		counts[line]++
	}
	for line := range strings.Lines(text) {
		if counts[line]--; counts[line] >= 0 {
			continue
		}
		if len(lines) == maxShownLines {
			*omitted++
		} else if line = strings.TrimSuffix(line, "\n"); len(line) > maxShownBytes {
			lines = append(lines, strings.ToValidUTF8(line[:maxShownBytes], "")+"…")
		} else {
			lines = append(lines, strings.Clone(line))
		}
	}
	return lines
}
