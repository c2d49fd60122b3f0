// Package trial runs programs on scratch copies of a tree, and measures them as
// whole processes. It never writes to the tree that it copies.
package trial

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A Sample is the cost of one process.
type Sample struct {
	Wall, CPU time.Duration
	// PeakBytes is its largest resident size, or 0 where the system doesn't say.
	PeakBytes int64
}

// Measure runs a command, and returns its standard output and its cost.
func Measure(command *exec.Cmd) ([]byte, Sample, error) {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	forgetOwnPeak()
	start := time.Now()
	err := command.Run()
	wall := time.Since(start)
	if err != nil {
		return nil, Sample{}, fmt.Errorf("%s: %w: %s", strings.Join(command.Args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	state := command.ProcessState
	return stdout.Bytes(), Sample{wall, state.UserTime() + state.SystemTime(), peakBytes(state)}, nil
}

// Samples are repeated measurements of one thing. There is at least one.
type Samples []Sample

// Median returns the median of each figure.
func (s Samples) Median() Sample {
	return Sample{
		Wall:      Median(s, func(s Sample) time.Duration { return s.Wall }),
		CPU:       Median(s, func(s Sample) time.Duration { return s.CPU }),
		PeakBytes: Median(s, func(s Sample) int64 { return s.PeakBytes }),
	}
}

// Percentile returns the wall time that so many percent of the samples don't exceed.
func (s Samples) Percentile(percent int) time.Duration {
	sorted := slices.SortedFunc(slices.Values(s), func(a, b Sample) int { return int(a.Wall - b.Wall) })
	return sorted[(len(s)*percent+99)/100-1].Wall
}

// Spread returns the slowest wall time less the fastest.
func (s Samples) Spread() time.Duration {
	byWall := func(a, b Sample) int { return int(a.Wall - b.Wall) }
	return slices.MaxFunc(s, byWall).Wall - slices.MinFunc(s, byWall).Wall
}

// Median returns the median of one figure of some items.
func Median[T any, N ~int64 | ~int](items []T, figure func(T) N) N {
	values := make([]N, len(items))
	for i, item := range items {
		values[i] = figure(item)
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
