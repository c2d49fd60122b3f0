package qualification

import (
	"os"
	"time"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

func (s *session) measure() error {
	s.announce("copying the tree")
	if err := s.tree.Copy(s.ctx, s.options.Root); err != nil {
		return err
	}
	cold := trial.Scenario{Name: "cold", Do: func(int) error { return os.RemoveAll(s.out()) }}
	if err := s.repeat(cold); err != nil {
		return err
	}
	graph, _, err := graphdoc.Read(s.out())
	if err != nil {
		return err
	}
	target, err := trial.ChooseTarget(graph)
	if err != nil {
		return err
	}
	s.report.Target = target.Path
	for _, scenario := range s.tree.Scenarios(target) {
		if err := s.repeat(scenario); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) repeat(scenario trial.Scenario) error {
	var updates []trial.Update
	for n := range s.options.Runs {
		step := s.announce("%s, run %d of %d", scenario.Name, n+1, s.options.Runs)
		if err := scenario.Do(n); err != nil {
			return err
		}
		trial.Settle()
		update, err := s.update(step)
		if err != nil {
			return err
		}
		updates = append(updates, update)
		if scenario.Undo != nil {
			if err := scenario.Undo(n); err != nil {
				return err
			}
			trial.Settle()
			if _, err := s.tree.Update(s.ctx, s.options.Program, s.out()); err != nil {
				return err
			}
		}
	}
	if first := updates[0].Receipt; len(s.report.Scenarios) == 0 {
		s.report.Files, s.report.Nodes, s.report.Links = first.Files.Total, first.Nodes, first.Links
	}
	s.report.Scenarios = append(s.report.Scenarios, summarize(scenario.Name, updates))
	return nil
}

func summarize(name string, updates []trial.Update) Scenario {
	var samples trial.Samples
	for _, update := range updates {
		samples = append(samples, update.Sample)
	}
	median := samples.Median()
	scenario := Scenario{
		Name: name, Runs: len(updates),
		MedianMS: milliseconds(median.Wall), SpreadMS: milliseconds(samples.Spread()), CPUMS: milliseconds(median.CPU),
		PeakBytes: median.PeakBytes, Stages: map[engine.Stage]engine.Work{},
	}
	for stage, work := range updates[0].Receipt.Stages {
		work.Milliseconds = trial.Median(updates, func(u trial.Update) int64 { return u.Receipt.Stages[stage].Milliseconds })
		scenario.Stages[stage] = work
	}
	return scenario
}

func milliseconds(d time.Duration) float64 { return float64(d.Round(100*time.Microsecond)) / 1e6 }
