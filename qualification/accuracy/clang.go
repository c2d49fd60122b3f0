package accuracy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/internal/base/child"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// clangOracle has the clang on the PATH preprocess and parse each .c file. It
// answers for C only. A file that doesn't compile is left out, and a branch of an
// #if that no file took is undecided.
func clangOracle() oracle {
	return oracle{name: "clang", languages: []string{"c"}, needs: ".c", run: runClang}
}

// A compilation is how clang is run on one file.
type compilation struct {
	file, folder string // absolute
	flags        []string
}

func runClang(ctx context.Context, t tree) ([]record, error) {
	compilations, err := compilationsOf(t)
	if err != nil {
		return nil, err
	}
	units := make([]*clangUnit, len(compilations))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, c := range compilations {
		group.Go(func() (err error) {
			var refused *exec.ExitError
			if units[i], err = compileWithClang(ctx, t, c); errors.As(err, &refused) && ctx.Err() == nil {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return linkUnits(t, slices.DeleteFunc(units, func(u *clangUnit) bool { return u == nil }))
}

// compileWithClang parses the preprocessor's output, so that every position is where a macro was used.
func compileWithClang(ctx context.Context, t tree, c compilation) (*clangUnit, error) {
	run := func(input string, args ...string) (string, error) {
		output, err := child.Run(ctx, child.Command{
			Program: "clang", Args: slices.Concat([]string{"-w", "-fno-color-diagnostics"}, c.flags, args),
			Dir: c.folder, Stdin: strings.NewReader(input), Timeout: 10 * time.Minute, MaxOutput: 1 << 30,
		})
		return string(output.Stdout), err
	}
	preprocessed, err := run("", "-E", "-dD", "-dI", c.file)
	if err != nil {
		return nil, err
	}
	u := newClangUnit(t, c.folder)
	dump, err := run(u.readPreprocessed(preprocessed), "-fsyntax-only", "-Xclang", "-ast-dump", "-x", "cpp-output", "-")
	if err != nil {
		return nil, err
	}
	u.readDump(dump)
	return u, nil
}

// compilationsOf follows a compile_commands.json. Without one, every folder that
// holds a header, or holds such a folder, is searched: for a name in angle brackets, after the system's.
func compilationsOf(t tree) (all []compilation, err error) {
	for _, name := range []string{"compile_commands.json", "build/compile_commands.json"} {
		if text, err := os.ReadFile(filepath.Join(t.root, name)); err == nil {
			return listedCompilations(t, name, text)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	folders := map[string]bool{}
	for _, file := range t.files {
		if strings.HasSuffix(file, ".h") {
			folders[path.Dir(file)], folders[path.Dir(path.Dir(file))] = true, true
		}
	}
	for _, file := range t.files {
		if !strings.HasSuffix(file, ".c") {
			continue
		}
		c := compilation{file: filepath.Join(t.root, file), folder: t.root, flags: []string{"-D_GNU_SOURCE"}}
		nearest := slices.Sorted(maps.Keys(folders))
		slices.SortStableFunc(nearest, func(a, b string) int { return stepsBetween(path.Dir(file), a) - stepsBetween(path.Dir(file), b) })
		for _, folder := range nearest {
			c.flags = append(c.flags, "-iquote", filepath.Join(t.root, folder), "-idirafter", filepath.Join(t.root, folder))
		}
		all = append(all, c)
	}
	return all, nil
}

func stepsBetween(from, to string) int {
	way, _ := filepath.Rel(from, to) // both are from the root
	return strings.Count(way, "/") + strings.Count(way, "..")
}

var (
	commandWord = lazy.Regexp(`(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s\\"'])+`)
	wordQuoting = lazy.Regexp(`\\(.)|["']`)
	// Only these reach clang: others can write files or load code.
	preprocessorFlag = lazy.Regexp(`^(?:-[DUI]|-isystem|-iquote|-idirafter|-include$|-std=)(.*)`)
)

func listedCompilations(t tree, name string, text []byte) (all []compilation, err error) {
	var entries []struct {
		Directory, File, Command string
		Arguments                []string
	}
	if err := json.Unmarshal(text, &entries); err != nil {
		return nil, fmt.Errorf("read %s: %w", name, err)
	}
	seen := map[string]bool{}
	for _, entry := range entries {
		c := compilation{folder: absoluteFrom(filepath.Join(t.root, path.Dir(name)), entry.Directory)}
		c.file = absoluteFrom(c.folder, entry.File)
		if seen[c.file] || !strings.HasSuffix(t.scanned(c.file), ".c") {
			continue
		}
		seen[c.file] = true
		args := entry.Arguments
		for _, word := range commandWord().FindAllString(entry.Command, -1) {
			args = append(args, wordQuoting().ReplaceAllString(word, "$1"))
		}
		for i, arg := range args {
			if flag := preprocessorFlag().FindStringSubmatch(arg); flag != nil && flag[1] != "" {
				c.flags = append(c.flags, arg)
			} else if flag != nil && i+1 < len(args) {
				c.flags = append(c.flags, arg+args[i+1])
			}
		}
		all = append(all, c)
	}
	return all, nil
}

func absoluteFrom(folder, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(folder, name)
}

// scanned returns an absolute path as the graph has it, or "".
func (t tree) scanned(absolute string) string {
	relative, err := filepath.Rel(t.root, absolute)
	if _, ok := slices.BinarySearch(t.files, filepath.ToSlash(relative)); err != nil || !ok {
		return ""
	}
	return filepath.ToSlash(relative)
}
