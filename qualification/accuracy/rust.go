package accuracy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/scip-code/scip/bindings/go/scip"
	"google.golang.org/protobuf/proto"

	"github.com/compass-graph/compass/internal/base/child"
)

// rustOracle reads the SCIP index that the rust-analyzer on the PATH makes of the
// Cargo package or workspace at the root, with its default features.
func rustOracle() oracle {
	return oracle{name: "rust", languages: []string{"rust"}, run: askRustAnalyzer}
}

func askRustAnalyzer(ctx context.Context, t tree) (records []record, err error) {
	scratch, err := os.MkdirTemp("", "compass-oracle-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	// Cargo writes a lock file, and build scripts write what they like.
	project, output := filepath.Join(scratch, "project"), filepath.Join(scratch, "index.scip")
	if err := os.CopyFS(project, withoutBuilds{os.DirFS(t.root).(fs.ReadLinkFS)}); err != nil {
		return nil, err
	}
	_, err = child.Run(ctx, child.Command{
		Program: "rust-analyzer", Args: []string{"scip", ".", "--output", output},
		Dir: project, Env: []string{"CARGO_TARGET_DIR=" + filepath.Join(scratch, "target")},
	})
	if err != nil {
		return nil, err
	}
	encoded, err := os.ReadFile(output)
	if err != nil {
		return nil, err
	}
	var index scip.Index
	if err := proto.Unmarshal(encoded, &index); err != nil {
		return nil, fmt.Errorf("read rust-analyzer's index: %w", err)
	}
	definitions := rustDefinitions(&index)
	for _, document := range index.Documents {
		path := filepath.ToSlash(document.RelativePath)
		if _, scanned := slices.BinarySearch(t.files, path); !scanned {
			continue
		}
		text, err := os.ReadFile(filepath.Join(t.root, path))
		if err != nil {
			return nil, err
		}
		records = append(records, rustRecords(path, string(text), document, definitions)...)
	}
	return records, nil
}

// withoutBuilds hides git's folder, and those that are tagged as caches, as Cargo's is.
type withoutBuilds struct{ fs.ReadLinkFS }

func (w withoutBuilds) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.ReadLinkFS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, untagged := fs.Stat(w.ReadLinkFS, filepath.ToSlash(filepath.Join(name, entry.Name(), "CACHEDIR.TAG")))
		return entry.Name() == ".git" || untagged == nil
	}), err
}

// A rustDefinition is where a symbol is declared. rust-analyzer gives one symbol to
// namesakes in different functions, and in different crates of a package.
type rustDefinition struct {
	place
	kind scip.SymbolInformation_Kind
}

func rustDefinitions(index *scip.Index) map[string][]rustDefinition {
	definitions := map[string][]rustDefinition{}
	for _, document := range index.Documents {
		symbols := document.SymbolTable()
		for _, o := range document.Occurrences {
			span, ok := o.SourceRange()
			if !ok || !scip.SymbolRole_Definition.Matches(o) || scip.IsLocalSymbol(o.Symbol) {
				continue
			}
			symbol := symbols[o.Symbol]
			d := rustDefinition{place{File: filepath.ToSlash(document.RelativePath), Line: int(span.Start.Line) + 1, Name: symbol.GetDisplayName()}, symbol.GetKind()}
			if !slices.Contains(definitions[o.Symbol], d) {
				definitions[o.Symbol] = append(definitions[o.Symbol], d)
			}
		}
	}
	return definitions
}
