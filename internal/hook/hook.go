// Package hook puts Compass into git's hooks, and takes it out again.
//
// A shell script gets a marked block after its first line, so that it keeps its
// name and folder, by which hook managers find their work. Any other hook is set
// aside and run from a new script. Uninstalling restores either byte for byte.
package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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
	madeHere    = "#!/bin/sh\n"
	asideSuffix = ".before-compass"
	runAside    = "if [ -x \"$0" + asideSuffix + "\" ]; then \"$0" + asideSuffix + "\" \"$@\" || exit; fi\n"
)

// A Command says how a hook calls Compass.
type Command struct {
	// Root is the folder to judge, as a slash path from the top of the working tree.
	Root string
	// Program, if set, is run where the PATH has no compass.
	Program string
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// block stops a commit only on exit code 3, which no crash gives. It holds under `sh -eu`.
func (c Command) block(name, first string) string {
	find := "compass_program=compass\n"
	if c.Program != "" {
		find += "command -v compass >/dev/null 2>&1 || compass_program=" + quote(filepath.ToSlash(c.Program)) + "\n"
	}
	return blockStart + first + find + `if command -v "$compass_program" >/dev/null 2>&1; then
	"$compass_program" hook run ` + name + ` --root ` + quote(c.Root) + ` </dev/null || case $? in
	3) exit 1 ;;
	*) echo "compass: warning: the ` + name + ` hook failed, and is skipped" >&2 ;;
	esac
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
	_, tail, whole := strings.Cut(rest, blockEnd)
	if found && !whole {
		return s, fmt.Errorf("%s: Compass's block has lost its last line, %q; remove the block by hand", s.path, strings.TrimSpace(blockEnd))
	}
	s.text, s.installed = head+tail, found
	return s, err
}

// isActive reports whether git would run the script. Windows has no executable bit.
func (s *script) isActive() bool { return s.mode&0o100 != 0 || filepath.Separator != '/' }

func (s *script) isShell() bool {
	return regexp.MustCompile(`^#![^\n]*[/ ](sh|bash|dash|ksh|zsh)( [^\n]*)?\n`).MatchString(s.text)
}

// write replaces the file whole, since a shell may be reading it.
func (s *script) write(text string) error {
	temporary := s.path + ".compass-new"
	err := os.WriteFile(temporary, []byte(text), 0o700)
	if err == nil {
		err = os.Chmod(temporary, s.mode.Perm())
	}
	if err == nil {
		err = os.Rename(temporary, s.path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Install adds Compass to the named hook in a folder, or brings its block up to date.
func Install(folder, name string, command Command) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	s, err := read(folder, name)
	if err != nil {
		return err
	}
	aside := s.path + asideSuffix
	if s.exists && !s.installed && (!s.isShell() || !s.isActive() || s.text == madeHere) {
		if exists(aside) {
			return fmt.Errorf("%s is in the way of setting %s aside; remove one of them", aside, name)
		}
		if err := os.Rename(s.path, aside); err != nil {
			return err
		}
		s.exists = false
	}
	if !s.exists {
		s.text, s.mode = madeHere, 0o755
	}
	first := ""
	if s.text == madeHere && exists(aside) {
		first = runAside
	}
	s.mode |= 0o100
	interpreter, body, _ := strings.Cut(s.text, "\n")
	return s.write(interpreter + "\n" + command.block(name, first) + body)
}

// Uninstall undoes Install, and reports whether there was anything to undo.
func Uninstall(folder, name string) (removed bool, err error) {
	s, err := read(folder, name)
	switch {
	case err != nil || !s.installed:
		return false, err
	case s.text != madeHere:
		return true, s.write(s.text)
	case exists(s.path + asideSuffix):
		return true, os.Rename(s.path+asideSuffix, s.path)
	}
	return true, os.Remove(s.path)
}

// IsInstalled reports whether git would run Compass from the named hook.
func IsInstalled(folder, name string) (bool, error) {
	s, err := read(folder, name)
	return s.installed && s.isActive(), err
}
