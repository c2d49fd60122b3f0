package api

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// An Extractor is one tier of one language, bound to a project. Embedding the language's
// [Syntax] gives it Language, JSON and Stubs.
type Extractor interface {
	Language() string
	// Available says why the tier can't run on this machine, without starting a process.
	Available() error
	// Extract reads the project, through in alone.
	Extract(ctx context.Context, in *Inputs) (*Index, error)
	JSON(*Index) []byte
	Stubs(*Index) string
}

// A Mode says which tier to use.
type Mode string

// The modes. An index's tier is one of the first two.
const (
	Compiled Mode = "compiled"
	Source   Mode = "source"
	Auto     Mode = "auto"
)

// ParseMode reads a mode's name.
func ParseMode(name string) (Mode, error) {
	if mode := Mode(name); mode == Compiled || mode == Source || mode == Auto {
		return mode, nil
	}
	return "", fmt.Errorf("%q is not an extraction mode: use compiled, source or auto", name)
}

// A Project is all that an extractor is given. Its paths are absolute.
type Project struct {
	File       string // the project file
	Shown      string // File as the user wrote it, for messages
	TSConfig   string // for a package.json; empty if there is none
	ImportName string // for Python; empty leaves it to the metadata
	Root       string // if set, no source is read from outside this folder
	Timeouts   Timeouts
	// CacheDir holds the caches, and an extractor's own helpers in a folder named for its
	// language. It need not exist. If it is empty, nothing is kept.
	CacheDir string
	Force    bool // ignore what is cached
}

// Dir returns the project file's folder.
func (p Project) Dir() string { return filepath.Dir(p.File) }

// Timeouts bound each child process.
type Timeouts struct {
	Tool       time.Duration // all but the following
	ShowConfig time.Duration // tsc --showConfig
	Gradle     time.Duration // its first Kotlin script alone took 31 s
}

// DefaultTimeouts returns the timeouts of a user who sets none.
func DefaultTimeouts() Timeouts {
	return Timeouts{Tool: 30 * time.Second, ShowConfig: 15 * time.Second, Gradle: 120 * time.Second}
}

// ErrNotBuilt says that the compiled tier has no artifact to read.
var ErrNotBuilt = errors.New("no built artifact")

// NotBuilt says what is missing, and the command that makes it.
func NotBuilt(missing, command string) error {
	return fmt.Errorf("%w: %s\nrun: %s", ErrNotBuilt, missing, command)
}

// OnPath is Available for a tier that needs a program.
func OnPath(program string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%s is not on the PATH", program)
	}
	return nil
}

// Relative returns an absolute path as a slash path from the project's folder.
func (p Project) Relative(file string) string {
	if relative, err := filepath.Rel(p.Dir(), file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}
