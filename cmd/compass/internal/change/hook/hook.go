// Package hook puts Compass into git's hooks, and takes it out again.
//
// A shell script gets a marked block after its first line, so that it keeps its
// name and folder, by which hook managers find their work. Any other hook is set
// aside under its own name, and run from a new script. Uninstalling restores either
// byte for byte.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/human"
)

// The hooks that Compass can use.
const (
	PreCommit    = "pre-commit"
	PostCheckout = "post-checkout"
	PostMerge    = "post-merge"
)

// Names lists them all.
func Names() []string { return []string{PreCommit, PostCheckout, PostMerge} }

const (
	blockStart = "# >>> compass: `compass hook uninstall` removes this block\n"
	blockEnd   = "# <<< compass\n"
	// madeHere starts a script that exists only for Compass's block.
	madeHere = "#!/bin/sh\n"
	// rootMark starts a line of the block that records a root, in Go's quotes.
	rootMark = "# root "
)

// block stops a commit only on exit code 3, which no crash gives. It holds under `sh -eu`.
func block(name, first string, roots []string, program string) string {
	var marks, words string
	for _, root := range roots {
		marks += rootMark + strconv.Quote(root) + "\n"
		words += " " + human.ShellWord(root)
	}
	find := "compass_program=compass compass_errors=\n"
	if program != "" {
		find += "command -v compass >/dev/null 2>&1 || compass_program=" + human.ShellWord(filepath.ToSlash(program)) + "\n"
	}
	return blockStart + marks + first + find + `if command -v "$compass_program" >/dev/null 2>&1; then
	for compass_root in` + words + `; do
		"$compass_program" hook run ` + name + ` --root "$compass_root" </dev/null || case $? in
		3) compass_errors=yes ;;
		*) echo "compass: warning: the ` + name + ` hook failed, and is skipped" >&2 ;;
		esac
	done
	[ -z "$compass_errors" ] || exit 1
else
	echo "compass: warning: compass is not on the PATH, so the ` + name + ` hook is skipped" >&2
fi
` + blockEnd
}

// A script is the file of one hook, without Compass's block.
type script struct {
	path      string
	text      string
	mode      fs.FileMode
	exists    bool
	installed bool
	roots     []string // those that the block served
}

func read(folder, name string) (s script, err error) {
	s.path = filepath.Join(folder, name)
	info, err := os.Lstat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	if s.exists, s.mode = true, info.Mode(); !s.mode.IsRegular() {
		return s, nil
	}
	data, err := os.ReadFile(s.path)
	head, rest, found := strings.Cut(string(data), blockStart)
	own, tail, whole := strings.Cut(rest, blockEnd)
	if found && !whole {
		return s, fmt.Errorf("%s: Compass's block has lost its last line, %q; remove the block by hand", s.path, strings.TrimSpace(blockEnd))
	}
	s.text, s.installed = head+tail, found
	for line := range strings.SplitSeq(own, "\n") {
		if quoted, marked := strings.CutPrefix(line, rootMark); marked {
			if root, err := strconv.Unquote(quoted); err == nil {
				s.roots = append(s.roots, root)
			}
		}
	}
	return s, err
}

// isActive reports whether git would run the script. Windows has no executable bit.
func (s *script) isActive() bool { return s.mode&0o100 != 0 || filepath.Separator != '/' }

func (s *script) isShell() bool {
	return regexp.MustCompile(`^#![^\n]*[/ ](sh|bash|dash|ksh|zsh)( [^\n]*)?\n`).MatchString(s.text)
}

// write replaces the file whole, since a shell may be reading it.
func (s *script) write(text string) error {
	return disk.Replace(s.path, func(file *os.File) error {
		_, err := file.WriteString(text)
		return cmp.Or(err, file.Chmod(s.mode.Perm()))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Install adds a root to those that the named hook in a folder serves, and returns
// them all. A root is a slash path from the top of the working tree. program, if
// set, is run where the PATH has no compass.
func Install(folder, name, root, program string) (roots []string, err error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	s, err := read(folder, name)
	if err != nil {
		return nil, err
	}
	aside := asidePath(folder, name)
	if s.exists && !s.installed && (!s.isShell() || !s.isActive() || s.text == madeHere) {
		if err := setAside(s.path, aside); err != nil {
			return nil, err
		}
		s.exists = false
	}
	if !s.exists {
		s.text, s.mode = madeHere, 0o755
	}
	first := ""
	if s.text == madeHere && exists(aside) {
		first = runAside(name)
	}
	s.mode |= 0o100
	roots = slices.Compact(slices.Sorted(slices.Values(append(s.roots, root))))
	interpreter, body, _ := strings.Cut(s.text, "\n")
	return roots, s.write(interpreter + "\n" + block(name, first, roots, program) + body)
}

// Uninstall undoes every Install, and reports whether there was anything to undo.
func Uninstall(folder, name string) (removed bool, err error) {
	s, err := read(folder, name)
	switch aside := asidePath(folder, name); {
	case err != nil || !s.installed:
		return false, err
	case s.text != madeHere:
		return true, s.write(s.text)
	case exists(aside):
		return true, putBack(aside, s.path)
	}
	return true, os.Remove(s.path)
}

// Roots lists the roots for which git would run Compass from the named hook.
func Roots(folder, name string) ([]string, error) {
	s, err := read(folder, name)
	if len(s.roots) == 0 || !s.isActive() {
		return []string{}, err
	}
	return s.roots, err
}
