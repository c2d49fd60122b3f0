package engine

import (
	"errors"
	"fmt"
	"io/fs"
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

// failure gives err its stage, and the path that it names, unless it has a stage.
func failure(stage Stage, err error) error {
	if _, ok := errors.AsType[*Error](err); ok || err == nil {
		return err
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return &Error{stage, cause.Path, fmt.Errorf("%s: %w", cause.Op, cause.Err)}
	}
	return &Error{Stage: stage, Err: err}
}

// withoutPath strips the path from an error, for an Error that names it itself.
func withoutPath(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return cause.Err
	}
	return err
}
