package hook

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/human"
)

// This file edits one hook's script.

const (
	blockStart = "# >>> compass: `compass hook uninstall` removes this block\n"
	blockEnd   = "# <<< compass\n"
	// madeHere starts a script that exists only for Compass's block.
	madeHere = "#!/bin/sh\n"
	// rootMark starts a line of the block that records a root, in Go's quotes.
	// In a shared folder, userMark likewise records each repository that asked for the hook.
	rootMark, userMark = "# root ", "# for "
)

// A block is Compass's part of a file.
type block struct{ roots, users []string }

// cutBlock returns the text before and after a file's block. That is nil if there is none.
func cutBlock(path, text string) (head string, b *block, tail string, err error) {
	head, rest, found := strings.Cut(text, blockStart)
	if !found {
		return text, nil, "", nil
	}
	own, tail, whole := strings.Cut(rest, blockEnd)
	if !whole {
		return "", nil, "", fmt.Errorf("%s: Compass's block has lost its last line, %q; remove the block by hand", path, strings.TrimSpace(blockEnd))
	}
	marked := func(mark string) (values []string) {
		for line := range strings.SplitSeq(own, "\n") {
			quoted, isMarked := strings.CutPrefix(line, mark)
			if value, err := strconv.Unquote(quoted); isMarked && err == nil {
				values = append(values, value)
			}
		}
		return values
	}
	return head, &block{marked(rootMark), marked(userMark)}, tail, nil
}

// start returns the block's first lines, from which cutBlock reads it back.
func (b block) start() string {
	text := blockStart
	for _, root := range b.roots {
		text += rootMark + strconv.Quote(root) + "\n"
	}
	for _, user := range b.users {
		text += userMark + strconv.Quote(user) + "\n"
	}
	return text
}

// shell stops a commit only on exit code 3, which no crash gives. It holds under `sh -eu`.
func (b block) shell(name, first, program string) string {
	var words, optIn string
	for _, root := range b.roots {
		words += " " + human.ShellWord(root)
	}
	if len(b.users) > 0 {
		optIn = "\t\tgit config --local --get-all " + optInKey(name) + ` | grep -qxF -- "$compass_root" || continue` + "\n"
	}
	find := "compass_program=compass compass_errors=\n"
	if program != "" {
		find += "command -v compass >/dev/null 2>&1 || compass_program=" + human.ShellWord(filepath.ToSlash(program)) + "\n"
	}
	return b.start() + first + find + `if command -v "$compass_program" >/dev/null 2>&1; then
	for compass_root in` + words + `; do
` + optIn + `		"$compass_program" hook run ` + name + ` --root "$compass_root" </dev/null || case $? in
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

// A script is a file that may hold Compass's block.
type script struct {
	path       string
	whole      string
	head, tail string // around the block
	block      *block // nil if there is none
	mode       fs.FileMode
	exists     bool
	crlf       bool // git may convert the line ends of one that it tracks
	// sourced says that husky gives the file to a shell, so it needs no "#!" and no executable bit.
	sourced bool
}

func read(path string) (s script, err error) {
	s.path = path
	info, err := os.Lstat(path)
	if disk.IsGone(err) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	if s.exists, s.mode = true, info.Mode(); !s.mode.IsRegular() {
		return s, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	text := string(data)
	if lines := strings.Count(text, "\n"); lines > 0 && strings.Count(text, "\r\n") == lines {
		text, s.crlf = strings.ReplaceAll(text, "\r\n", "\n"), true
	}
	s.whole = text
	s.head, s.block, s.tail, err = cutBlock(path, text)
	return s, err
}

// text is the file without the block.
func (s *script) text() string { return s.head + s.tail }

// isActive reports whether git would run the script. Windows has no executable bit.
func (s *script) isActive() bool { return s.sourced || s.mode&0o100 != 0 || filepath.Separator != '/' }

func (s *script) isShell() bool {
	return s.sourced && s.mode.IsRegular() ||
		!s.crlf && regexp.MustCompile(`^#![^\n]*[/ ](sh|bash|dash|ksh|zsh)( [^\n]*)?\n`).MatchString(s.text())
}

// write replaces the file whole, since a shell may be reading it.
func (s *script) write(text string) error {
	if s.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return disk.Replace(s.path, func(file *os.File) error {
		_, err := file.WriteString(text)
		return cmp.Or(err, file.Chmod(s.mode.Perm()))
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// install puts a block in the script of the named hook. program, if set, is run where the PATH has no compass.
func (s *script) install(name string, b block, program string) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return err
	}
	text, aside := s.text(), asidePath(filepath.Dir(s.path), name)
	if s.exists && s.block == nil && (!s.isShell() || !s.isActive() || text == madeHere) {
		if err := setAside(s.path, aside); err != nil {
			return err
		}
		s.exists, s.crlf = false, false
	}
	if !s.exists {
		text, s.mode = madeHere, 0o755
	}
	first := ""
	if text == madeHere && exists(aside) {
		first = runAside(name)
	}
	if !s.isActive() {
		s.mode |= 0o100
	}
	// The line with which husky 8 starts a script runs that script again, unless HUSKY=0.
	opening := regexp.MustCompile(`^(#!.*\n)?(\..*/husky\.sh"?\n)?`).FindString(text)
	return s.write(opening + b.shell(name, first, program) + text[len(opening):])
}

// uninstall leaves the file as it was before the first install.
func (s *script) uninstall(name string) error {
	switch aside := asidePath(filepath.Dir(s.path), name); {
	case s.text() != madeHere:
		return s.write(s.text())
	case exists(aside):
		return putBack(aside, s.path)
	}
	return os.Remove(s.path)
}
