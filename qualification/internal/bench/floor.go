package main

import (
	"go/parser"
	"go/token"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/internal/lang/syntax"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

// readAndParse returns the least time in which a tree's sources are read and
// parsed, on every core and by the parsers that Compass uses, with nothing kept.
func (b *bench) readAndParse(tree trial.Tree) (time.Duration, error) {
	defer debug.SetGCPercent(debug.SetGCPercent(800)) // the heap is so small that the default would mostly measure the collector
	grammars := map[string]*syntax.Grammar{
		"python": {Language: python.Language}, "typescript": {Language: typescript.LanguageTypescript},
	}
	scanned, err := trial.Scan(b.ctx, string(tree))
	if err != nil {
		return 0, err
	}
	best := time.Duration(1 << 62)
	for range b.runs {
		start := time.Now()
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, file := range scanned.Files {
			if file.Language == nil {
				continue
			}
			group.Go(func() error {
				data, err := os.ReadFile(tree.Path(file.Path))
				if file.Language.Name == "go" {
					// A syntax error costs time like any other parse.
					_, _ = parser.ParseFile(token.NewFileSet(), "", data, parser.ParseComments|parser.SkipObjectResolution)
				} else if grammar := grammars[file.Language.Name]; grammar != nil {
					grammar.Parse(string(data)).Close()
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return 0, err
		}
		best = min(best, time.Since(start))
	}
	return best, nil
}
