package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

// editScenario makes a cold build, and returns it with the scenario of an edit.
func editScenario(t tool) (measurement, trial.Scenario, error) {
	cold, err := t.cold()
	if err != nil {
		return cold, trial.Scenario{}, err
	}
	target, err := t.target()
	scenarios := t.tree.Scenarios(target)
	return cold, scenarios[slices.IndexFunc(scenarios, func(s trial.Scenario) bool { return s.Name == "edit" })], err
}

// scale compares one copy of py-std with ten.
func (b *bench) scale() error {
	var colds, edits [2]measurement
	for i, copies := range []int{1, 10} {
		var prefixes []string
		for n := range copies {
			prefixes = append(prefixes, fmt.Sprint("copy", n))
		}
		tree, err := b.checkOut("py-std", prefixes...)
		if err != nil {
			return err
		}
		var edit trial.Scenario
		if colds[i], edit, err = editScenario(b.compassOn(tree)); err != nil {
			return err
		}
		if edits[i], err = b.compassOn(tree).repeat(edit); err != nil {
			return err
		}
	}
	table("**Ten copies of py-std**", "", "One", "Ten", "Growth", "At most")
	growth := func(name, one, ten string, factor, limit float64) {
		row(name, one, ten, times(factor), b.bound("growth of "+name, fmt.Sprint(limit, "×"), factor <= limit))
	}
	one, ten := colds[0].Median(), colds[1].Median()
	row("links", fmt.Sprint(colds[0].receipt.Links), fmt.Sprint(colds[1].receipt.Links),
		times(float64(colds[1].receipt.Links)/float64(colds[0].receipt.Links)), "")
	growth("cold", timing(colds[0].Samples), timing(colds[1].Samples), ratio(ten.Wall, one.Wall), 12)
	growth("peak memory, cold", mebibytes(one.PeakBytes), mebibytes(ten.PeakBytes), ratio(ten.PeakBytes, one.PeakBytes), 12)
	for _, stage := range []engine.Stage{engine.StageExtract, engine.StageResolve} {
		one, ten := edits[0].receipt.Stages[stage].Computed, edits[1].receipt.Stages[stage].Computed
		growth(fmt.Sprintf("files in an edit's %s stage", stage), fmt.Sprint(one), fmt.Sprint(ten), float64(ten)/float64(one), 1)
	}
	row("edit", timing(edits[0].Samples), timing(edits[1].Samples), times(ratio(edits[1].Median().Wall, edits[0].Median().Wall)), "")
	return nil
}

// churn watches the cache and the edit over a long history. Each edit replaces
// the function that the last one added, so that the tree itself doesn't grow.
func (b *bench) churn() error {
	tree, err := b.checkOut("py-std", ".")
	if err != nil {
		return err
	}
	compass := b.compassOn(tree)
	compass.runs = 1
	if _, err := compass.cold(); err != nil {
		return err
	}
	target, err := compass.target()
	if err != nil {
		return err
	}
	original, err := os.ReadFile(tree.Path(target.Path))
	if err != nil {
		return err
	}
	cache := filepath.Join(compass.state, "cache")
	coldSize, err := folderSize(cache)
	if err != nil {
		return err
	}
	var samples trial.Samples
	var size, largest int64
	for n := range b.edits {
		if err := tree.Write(target.Path, slices.Concat(original, target.Probe(n))); err != nil {
			return err
		}
		update, err := compass.run(false)
		if err != nil {
			return err
		}
		if size, err = folderSize(cache); err != nil {
			return err
		}
		samples, largest = append(samples, update.Sample), max(largest, size)
	}
	part := max(len(samples)/5, 1)
	first, last := samples[:part], samples[len(samples)-part:]
	slowdown := ratio(last.Median().Wall, first.Median().Wall)

	table(fmt.Sprintf("**%d edits of py-std**", b.edits), "", "At first", "At last", "Growth", "At most")
	row("cache", mebibytes(coldSize), mebibytes(size), times(ratio(size, coldSize)), b.bound("cache size", "2×", size <= 2*coldSize))
	row("cache, at its largest", "", mebibytes(largest), times(ratio(largest, coldSize)), "")
	row(fmt.Sprintf("edit, median of %d", part), timing(first), timing(last), times(slowdown), b.bound("edit time", "1.1×", slowdown <= 1.1))
	return nil
}

func folderSize(folder string) (size int64, err error) {
	err = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}
