// Package qualification proves, on any repository, that Compass is exact and
// measures how fast it is.
//
// It runs Compass as whole processes, on a scratch copy: it never writes to the
// repository. After every run it compares each published byte with a clean build.
package qualification

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/graph/outdiff"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

// Options say what to qualify.
type Options struct {
	// Root is the repository, and Program the Compass executable.
	Root, Program string
	// Runs is how often each scenario is measured; with 0, none is.
	Runs int
	// Replay is how many of the last commits to walk.
	Replay int
	// Random is how many edits to draw from Seed.
	Random int
	Seed   uint64
	// Progress, if set, is told each step before it starts.
	Progress func(step string)
}

// Run does what the options ask, and stops at the first difference from a clean
// build, which is in the report and is no error.
func Run(ctx context.Context, options Options) (report *Report, err error) {
	if options.Root, err = filepath.Abs(options.Root); err != nil {
		return nil, err
	}
	if options.Root, err = filepath.EvalSymlinks(options.Root); err != nil {
		return nil, err
	}
	report = &Report{Schema: reportSchema}
	for _, part := range []struct {
		name  string
		count int
		run   func(*session) error
	}{
		{"measure", options.Runs, (*session).measure},
		{"replay", options.Replay, (*session).replay},
		{"random edits", options.Random, (*session).random},
	} {
		if part.count == 0 {
			continue
		}
		scratch, err := os.MkdirTemp("", "compass-qualify-")
		if err != nil {
			return nil, err
		}
		tree := trial.Mirror(filepath.Join(scratch, "tree"), options.Root)
		err = part.run(&session{ctx, options, report, scratch, tree})
		if errors.Is(err, errDiffers) {
			return report, os.RemoveAll(scratch)
		} else if err = errors.Join(err, os.RemoveAll(scratch)); err != nil {
			return nil, fmt.Errorf("%s %s: %w", part.name, options.Root, err)
		}
	}
	return report, nil
}

var errDiffers = errors.New("differs from a clean build")

// A session is one scratch copy, with its output folder.
type session struct {
	ctx     context.Context
	options Options
	report  *Report
	scratch string
	tree    trial.Tree
}

func (s *session) out() string { return filepath.Join(s.scratch, "out") }

func (s *session) announce(format string, args ...any) string {
	step := fmt.Sprintf(format, args...)
	if s.options.Progress != nil {
		s.options.Progress(step)
	}
	return step
}

// update runs Compass and compares its output with a clean build's. The steps are
// those that led here, for the report of a difference.
func (s *session) update(steps ...string) (trial.Update, error) {
	update, err := s.tree.Update(s.ctx, s.options.Program, s.out())
	if err != nil {
		return update, err
	}
	clean := filepath.Join(s.scratch, "clean")
	if _, err := s.tree.Update(s.ctx, s.options.Program, clean); err != nil {
		return update, err
	}
	differences, err := outdiff.Compare(s.out(), clean)
	if err = errors.Join(err, os.RemoveAll(clean)); err != nil {
		return update, err
	}
	s.report.Comparisons++
	if len(differences) == 0 {
		return update, nil
	}
	s.report.Failure = &Failure{Steps: steps}
	for _, d := range differences {
		s.report.Failure.Differences = append(s.report.Failure.Differences, engine.Difference(d))
	}
	return update, errDiffers
}
