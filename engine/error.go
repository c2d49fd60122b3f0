package engine

import (
	"errors"
	"fmt"
)

// ErrOptions is the cause of an Error that lies in the Options, not in the work.
var ErrOptions = errors.New("invalid option")

// An Error is a failed build. The last good graph is still in place.
type Error struct {
	Stage Stage
	Path  string // empty where no one file is at fault
	Err   error
}

func (e *Error) Error() string {
	if e.Path == "" {
		return fmt.Sprintf("%s: %v", e.Stage, e.Err)
	}
	return fmt.Sprintf("%s %s: %v", e.Stage, e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
