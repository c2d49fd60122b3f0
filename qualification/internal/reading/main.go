// Reading measures how well Compass reads the sources in some folders, and prints Markdown tables.
// It only extracts: no graph is built. `just reading` runs it; docs/languages.md has the method.
//
// The first table counts the files that get a syntax diagnostic. With -plant, the second says
// what a half-typed line or a merge conflict costs the files that get none.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A survey is one run over some files.
type survey struct {
	// plant is how many files of each language in each folder get each kind of fault.
	plant int
	seed  uint64
	// details takes a line for each file that has a diagnostic, and each fault that did harm.
	details io.Writer

	rates map[string]*rate // by language
	harms map[string]*harm
}

type rate struct{ files, lines, failed int }

func main() {
	s := survey{details: io.Discard}
	flag.IntVar(&s.plant, "plant", 0, "plant faults in this many files of each language and folder, and read no others")
	flag.Uint64Var(&s.seed, "seed", 1, "chooses the files and the lines")
	exclude := flag.String("exclude", "", "patterns to leave out, as in a .gitignore, separated by commas")
	verbose := flag.Bool("v", false, "name each file that falls short")
	flag.Parse()
	if *verbose {
		s.details = os.Stderr
	}
	for _, folder := range flag.Args() {
		if err := s.read(folder, strings.FieldsFunc(*exclude, func(r rune) bool { return r == ',' })); err != nil {
			fmt.Fprintln(os.Stderr, "reading:", err)
			os.Exit(1)
		}
	}
	fmt.Print(s.tables())
}

func (s *survey) read(folder string, exclude []string) error {
	listing, err := detect.Scan(context.Background(), detect.Options{Root: folder, Exclude: exclude})
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(s.seed, 0))
	if s.plant > 0 {
		random.Shuffle(len(listing.Files), func(i, j int) { listing.Files[i], listing.Files[j] = listing.Files[j], listing.Files[i] })
	}
	languages, planted := lang.ByDialect(all.Languages()), map[string]int{}
	for _, file := range listing.Files {
		if file.Language == nil || !file.HasContent() || faults[file.Language.Name] == nil || s.plant > 0 && planted[file.Language.Name] == s.plant {
			continue
		}
		path := filepath.Join(folder, file.Path)
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if s.measure(path, languages[file.Language.Dialect], detect.Text(data), random) {
			planted[file.Language.Name]++
		}
	}
	return nil
}

// measure reads one file, and reports whether it planted faults there.
func (s *survey) measure(path string, language *lang.Language, text []byte, random *rand.Rand) bool {
	file, r := language.Extract(text), entry(&s.rates, language.Name)
	r.files++
	r.lines += file.Lines
	if d := syntaxError(file); d != nil {
		r.failed++
		_, _ = fmt.Fprintf(s.details, "%s:%d: %s\n", path, d.Line, d.Message)
		return false
	}
	return s.plant > 0 && s.plantFaults(path, language, string(text), file, random)
}

func entry[T any](table *map[string]*T, key string) *T {
	if *table == nil {
		*table = map[string]*T{}
	}
	if (*table)[key] == nil {
		(*table)[key] = new(T)
	}
	return (*table)[key]
}

// syntaxError returns the diagnostic which says that a file did not parse, or nil.
func syntaxError(file *facts.File) *facts.Diagnostic {
	for i, d := range file.Diagnostics {
		if strings.HasPrefix(d.Message, "syntax error") || strings.HasPrefix(d.Message, "not parsed") {
			return &file.Diagnostics[i]
		}
	}
	return nil
}

func (s *survey) tables() string {
	rows := []string{"| Language | Files | Lines | With a diagnostic | In 1,000 |", "|---|---|---|---|---|"}
	for _, name := range slices.Sorted(maps.Keys(s.rates)) {
		r := s.rates[name]
		rows = append(rows, fmt.Sprintf("| %s | %d | %d | %d | %.1f |", name, r.files, r.lines, r.failed, 1000*float64(r.failed)/float64(r.files)))
	}
	if s.plant > 0 {
		rows = append(rows, "", "| Language | Faults | Symbols lost | Faults that cost over 2% | That move a call | With no diagnostic in the declaration |", "|---|---|---|---|---|---|")
	}
	for _, name := range slices.Sorted(maps.Keys(s.harms)) {
		h := s.harms[name]
		rows = append(rows, fmt.Sprintf("| %s | %d | %.2f%% | %d | %d | %d |", name, h.faults, 100*float64(h.lost)/float64(h.symbols), h.costly, h.moved, h.misplaced))
	}
	return strings.Join(rows, "\n") + "\n"
}
