// Package engine builds the graph of a repository and publishes it.
//
// The published files are a function of the scanned files and the options
// alone: whatever was built before, they are those of a clean build. The
// package prints nothing.
package engine

import (
	"context"
	"errors"
)

// Build brings the output folder up to date. Any error is an [*Error].
func Build(ctx context.Context, options Options) (*Result, error) {
	return nil, &Error{Stage: StageDetect, Err: errors.ErrUnsupported}
}
