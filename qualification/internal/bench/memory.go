package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

const megabyte = 1_000_000

// memory measures the peak of cold builds: of the large corpora, and of a few very large files.
func (b *bench) memory(corpora []string) error {
	bounds := map[string][2]int64{"openjdk": {1000, 600}, "go-std": {1000, 600}, "linux-5m": {2000, 1000}, "linux": {6000, 4000}}
	table("**Peak memory of a cold build**", "", "Time", "Peak", "Must", "Goal")
	err := eachOf(corpora, func(corpus string) error {
		source, err := b.corpus(corpus)
		if err != nil {
			return err
		}
		cold, err := b.coldBuild(trial.Tree(source))
		if err == nil {
			must, goal := bounds[corpus][0], bounds[corpus][1]
			row(corpus, timing(trial.Samples{cold}), megabytes(cold.PeakBytes),
				b.bound("memory on "+corpus, megabytes(must*megabyte), cold.PeakBytes <= must*megabyte), megabytes(goal*megabyte))
		}
		return err
	})
	if err != nil {
		return err
	}
	return b.literals()
}

func megabytes(bytes int64) string { return fmt.Sprintf("%d MB", bytes/megabyte) }

// coldBuild writes nothing to the tree.
func (b *bench) coldBuild(tree trial.Tree, flags ...string) (trial.Sample, error) {
	out, err := os.MkdirTemp(b.scratch, "out")
	if err != nil {
		return trial.Sample{}, err
	}
	defer func() { _ = os.RemoveAll(out) }() // or else it goes with the scratch folder
	return b.runIn(tree, b.compass)(append([]string{"update", "--out", out}, flags...)...)
}

func (b *bench) literals() error {
	folder, err := os.MkdirTemp(b.scratch, "literals")
	if err != nil {
		return err
	}
	tree := trial.Tree(folder)
	for i := range 4 {
		line := strings.Repeat("12, ", 24) + "123,\n"
		text := fmt.Sprintf("table%d = [\n%s]\n", i, strings.Repeat(line, 15*megabyte/len(line)))
		if err := tree.Write(fmt.Sprintf("table%d.py", i), []byte(text)); err != nil {
			return err
		}
	}
	one, err := b.coldBuild(tree, "--max-workers", "1")
	if err != nil {
		return err
	}
	four, err := b.coldBuild(tree, "--max-workers", "4")
	if err != nil {
		return err
	}
	growth := ratio(four.PeakBytes, one.PeakBytes)
	row("four 15 MB files of literals, one worker", timing(trial.Samples{one}), megabytes(one.PeakBytes), "", "")
	row("the same, four workers", timing(trial.Samples{four}), megabytes(four.PeakBytes)+", "+times(growth),
		b.bound("memory on large files", "1.3×, and 2000 MB", growth <= 1.3 && four.PeakBytes <= 2000*megabyte), "")
	return nil
}
