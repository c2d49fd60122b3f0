package accuracy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
)

// Options choose what Measure scores.
type Options struct {
	// Root is the folder that the graph was built from.
	Root string
	// Languages limits scoring to the oracles of these languages. Empty means all.
	Languages []string
	// Answers is a folder of saved oracle output. An oracle whose file is there is
	// not run; any other's output is saved there. It must be emptied when the tree changes.
	Answers string
	// Trace is a shell command that runs the project's Python tests. If it is set, the calls
	// that they make are the only oracle.
	Trace string
	// Examples is how many examples each cause keeps.
	Examples int
}

func (o Options) oracles() []oracle {
	if o.Trace != "" {
		return []oracle{traceOracle(o.Trace)}
	}
	return oracles()
}

func (o Options) root() (string, error) {
	root, err := filepath.Abs(o.Root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return "", fmt.Errorf("accuracy: %w", err)
	}
	return root, nil
}

// ErrNoOracle says that Options.Languages names a language that can't be scored.
var ErrNoOracle = errors.New("no oracle knows this language")

// Measure runs the oracle of each language in the graph, and scores the graph against it.
func Measure(ctx context.Context, nodes []graphdoc.Node, links []graphdoc.Link, options Options) (*Report, error) {
	root, err := options.root()
	if err != nil {
		return nil, err
	}
	chosen := options.oracles()
	for _, language := range options.Languages {
		if !slices.ContainsFunc(chosen, func(o oracle) bool { return slices.Contains(o.languages, language) }) {
			return nil, fmt.Errorf("accuracy: %q: %w", language, ErrNoOracle)
		}
	}
	index := indexNodes(nodes)
	report := new(Report)
	for _, o := range chosen {
		wanted := func(language string) bool { return slices.Contains(options.Languages, language) }
		if len(options.Languages) > 0 && !slices.ContainsFunc(o.languages, wanted) {
			continue
		}
		files := index.files(o.languages)
		if !slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, o.needs) }) {
			continue
		}
		records, err := answers(ctx, o, tree{root, files}, options.Answers)
		if err != nil {
			return nil, fmt.Errorf("accuracy: %s oracle: %w", o.name, err)
		}
		if !slices.ContainsFunc(records, func(r record) bool { return r.Kind == compiled }) {
			return nil, fmt.Errorf("accuracy: %s oracle: compiled none of the %d files in %s", o.name, len(files), options.Root)
		}
		if o.score == nil {
			o.score = score
		}
		report.Scores = append(report.Scores, o.score(index, links, o.languages, records, options.Examples)...)
	}
	if len(report.Scores) == 0 {
		return nil, fmt.Errorf("accuracy: %s has nothing that an oracle can score", options.Root)
	}
	return report, nil
}

func answers(ctx context.Context, o oracle, t tree, folder string) ([]record, error) {
	if folder == "" {
		return o.run(ctx, t)
	}
	path := filepath.Join(folder, o.name+".ndjson")
	saved, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		records, err := o.run(ctx, t)
		if err != nil {
			return nil, err
		}
		return records, save(path, records)
	} else if err != nil {
		return nil, err
	}
	records, err := readRecords(saved)
	if err != nil {
		err = fmt.Errorf("read %s: %w", path, err)
	}
	return records, errors.Join(err, saved.Close())
}

// save renames a whole file into place, since a part of one would be reused as if it were all.
func save(path string, records []record) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return disk.Replace(path, func(file *os.File) error { return writeRecords(file, records) })
}
