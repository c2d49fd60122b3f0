package main

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

const peerPackage = "@colbymchenry/codegraph@1.6.1"

// A tool is Compass or the peer, at work on a tree of its own.
type tool struct {
	tree  trial.Tree
	state string // the folder whose removal makes the next run cold
	runs  int
	run   func(cold bool) (trial.Update, error)
	ask   func(arguments ...string) (trial.Sample, error) // runs any command in the tree
}

func (b *bench) compassOn(tree trial.Tree) tool {
	out := tree.Path("compass-out")
	update := func(bool) (trial.Update, error) { return tree.Update(b.ctx, b.compass, out) }
	return tool{tree, out, b.runs, update, b.runIn(tree, b.compass)}
}

func (b *bench) peerOn(tree trial.Tree) (tool, error) {
	prefix := filepath.Join(b.cache, "peer")
	program := filepath.Join(prefix, "node_modules", ".bin", "codegraph")
	if _, err := os.Stat(program); err != nil {
		if _, err := b.output(b.scratch, "npm", "install", "--prefix", prefix, peerPackage); err != nil {
			return tool{}, err
		}
	}
	home, err := os.MkdirTemp(b.scratch, "home")
	ask := b.runIn(tree, program, "HOME="+home, "DO_NOT_TRACK=1", "CODEGRAPH_NO_DAEMON=1", "CODEGRAPH_NO_UPDATE_CHECK=1")
	return tool{tree, tree.Path(".codegraph"), b.peerRuns, func(cold bool) (trial.Update, error) {
		arguments := []string{"sync", string(tree)}
		if cold {
			arguments = []string{"init", "-y", string(tree)}
		}
		sample, err := ask(arguments...)
		return trial.Update{Sample: sample}, err
	}, ask}, err
}

// runIn returns a function that measures a program in a tree, with more in its environment.
func (b *bench) runIn(tree trial.Tree, program string, environment ...string) func(...string) (trial.Sample, error) {
	return func(arguments ...string) (trial.Sample, error) {
		command := exec.CommandContext(b.ctx, program, arguments...)
		command.Dir = string(tree)
		command.Env = append(command.Environ(), environment...)
		_, sample, err := trial.Measure(command)
		return sample, err
	}
}

// A measurement is the runs of one scenario, with the receipt of the first.
type measurement struct {
	trial.Samples
	receipt engine.Receipt
}

func (t tool) cold() (measurement, error) {
	return t.repeat(trial.Scenario{Name: "cold", Do: func(int) error { return os.RemoveAll(t.state) }})
}

func (t tool) repeat(scenario trial.Scenario) (m measurement, err error) {
	for n := range t.runs {
		if err := scenario.Do(n); err != nil {
			return m, err
		}
		trial.Settle()
		update, err := t.run(scenario.Name == "cold")
		if err != nil {
			return m, err
		}
		if m.Samples = append(m.Samples, update.Sample); n == 0 {
			m.receipt = update.Receipt
		}
		if scenario.Undo != nil {
			if err := scenario.Undo(n); err != nil {
				return m, err
			}
			trial.Settle()
			if _, err := t.run(false); err != nil {
				return m, err
			}
		}
	}
	return m, nil
}

// target picks the file to change from the graph that Compass has built.
func (t tool) target() (trial.Target, error) {
	graph, _, err := graphdoc.Read(t.state)
	if err != nil {
		return trial.Target{}, err
	}
	return trial.ChooseTarget(graph)
}
