package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

// leads holds how many times better than the peer Compass must be, and aims to be.
var leads = map[string]struct{ must, goal float64 }{
	"cold": {6, 10}, "unchanged": {10, 20}, "edit": {15, 30}, "rename": {5, 15}, "delete": {5, 15}, "peak memory, cold": {2, 3},
}

func (b *bench) besidePeer(corpus string) error {
	var trees [2]trial.Tree
	for i := range trees {
		var err error
		if trees[i], err = b.checkOut(corpus, "."); err != nil {
			return err
		}
	}
	compass := b.compassOn(trees[0])
	peer, err := b.peerOn(trees[1])
	if err != nil {
		return err
	}
	floor, err := b.readAndParse(compass.tree)
	if err != nil {
		return err
	}
	ours, err := compass.cold()
	if err != nil {
		return err
	}
	theirs, err := peer.cold()
	if err != nil {
		return err
	}
	if corpus == queryCorpus {
		if err := b.queries(compass, peer); err != nil {
			return err
		}
	}
	target, err := compass.target()
	if err != nil {
		return err
	}

	table(fmt.Sprintf("**%s**: %d files, %d nodes, %d links; the changes are to `%s`.",
		corpus, ours.receipt.Files.Total, ours.receipt.Nodes, ours.receipt.Links, target.Path),
		"", "Compass (spread)", "Peer", "Lead", "Must", "Goal")
	compare := func(name, ours, theirs string, lead float64) {
		must := b.bound(corpus+" "+name, fmt.Sprint(leads[name].must, "×"), lead >= leads[name].must)
		row(name, ours, theirs, times(lead), must, fmt.Sprint(leads[name].goal, "×"))
	}
	cold, peerCold := ours.Median(), theirs.Median()
	compare("cold", timing(ours.Samples), timing(theirs.Samples), ratio(peerCold.Wall, cold.Wall))
	peerScenarios := peer.tree.Scenarios(target)
	for i, scenario := range compass.tree.Scenarios(target) {
		if ours, err = compass.repeat(scenario); err != nil {
			return err
		}
		if theirs, err = peer.repeat(peerScenarios[i]); err != nil {
			return err
		}
		compare(scenario.Name, timing(ours.Samples), timing(theirs.Samples), ratio(theirs.Median().Wall, ours.Median().Wall))
	}
	compare("peak memory, cold", mebibytes(cold.PeakBytes), mebibytes(peerCold.PeakBytes), ratio(peerCold.PeakBytes, cold.PeakBytes))
	fmt.Printf("\nThe cold build takes %s the %d ms of only reading and parsing (goal: 3×), and keeps %.1f cores busy.\n",
		times(ratio(cold.Wall, floor)), floor.Milliseconds(), ratio(cold.CPU, cold.Wall))
	return nil
}

// baseline qualifies a corpus against its committed baseline, or saves a new one.
func (b *bench) baseline(corpus string, save bool) error {
	folder, err := b.corpus(corpus)
	if err != nil {
		return err
	}
	mode := "--baseline"
	if save {
		mode = "--save"
	}
	command := exec.CommandContext(b.ctx, b.compass, "qualify", folder,
		"--runs", fmt.Sprint(b.runs), mode, filepath.Join("internal", "qualification", "baselines", corpus+".json"))
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
