package qualification

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/compass-graph/compass/engine"
)

const reportSchema = "compass.qualify/1"

// A Report is what Run found. Its JSON is also the format of a baseline.
type Report struct {
	Schema string `json:"schema"`
	// Files, Nodes and Links are those of the cold build, and Target is the file
	// that the scenarios change.
	Files     int        `json:"files,omitempty"`
	Nodes     int        `json:"nodes,omitempty"`
	Links     int        `json:"links,omitempty"`
	Target    string     `json:"target,omitempty"`
	Scenarios []Scenario `json:"scenarios,omitempty"`
	// Commits counts those replayed, and Edits those drawn from Seed.
	Commits int    `json:"commits,omitempty"`
	Edits   int    `json:"edits,omitempty"`
	Seed    uint64 `json:"seed,omitempty"`
	// Comparisons counts the outputs that were compared with a clean build's.
	Comparisons int      `json:"comparisons"`
	Failure     *Failure `json:"failure,omitempty"`
	// MoreWork and Slower are filled in by Compare.
	MoreWork []string `json:"more_work,omitempty"`
	Slower   []string `json:"slower,omitempty"`
}

// A Scenario sums up the runs after one kind of change. Times and memory are
// medians, the spread is the slowest run less the fastest, and the work is the
// first run's, as later ones find results of earlier ones in the cache.
type Scenario struct {
	Name      string                       `json:"name"`
	Runs      int                          `json:"runs"`
	MedianMS  float64                      `json:"median_ms"`
	SpreadMS  float64                      `json:"spread_ms"`
	CPUMS     float64                      `json:"cpu_ms"`
	PeakBytes int64                        `json:"peak_bytes,omitempty"`
	Stages    map[engine.Stage]engine.Work `json:"stages"`
}

// A Failure is an output that is not a clean build's, with the steps that led to it.
type Failure struct {
	Steps       []string            `json:"steps"`
	Differences []engine.Difference `json:"differences"`
}

// ReadBaseline reads a saved Report.
func ReadBaseline(path string) (*Report, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var baseline Report
	switch err := json.Unmarshal(data, &baseline); {
	case err != nil:
		return nil, fmt.Errorf("read the baseline %s: %w", path, err)
	case baseline.Schema != reportSchema:
		return nil, fmt.Errorf("read the baseline %s: its schema is %q, not %q", path, baseline.Schema, reportSchema)
	case len(baseline.Scenarios) == 0:
		return nil, fmt.Errorf("read the baseline %s: it measured no scenario", path)
	}
	return &baseline, nil
}

// tolerance is how much slower than its baseline a median may be, besides the spread.
const tolerance = 0.10

// Compare notes where the report did more work than a baseline, or was slower.
func (r *Report) Compare(baseline *Report) {
	for _, now := range r.Scenarios {
		i := slices.IndexFunc(baseline.Scenarios, func(s Scenario) bool { return s.Name == now.Name })
		if i < 0 {
			continue
		}
		before := baseline.Scenarios[i]
		for _, stage := range engine.Stages() {
			if was, is := before.Stages[stage].Computed, now.Stages[stage].Computed; is > was {
				r.MoreWork = append(r.MoreWork, fmt.Sprintf("%s: %s computed %d, up from %d", now.Name, stage, is, was))
			}
		}
		if now.MedianMS > before.MedianMS*(1+tolerance)+max(before.SpreadMS, now.SpreadMS) {
			r.Slower = append(r.Slower, fmt.Sprintf("%s: %.1f ms, up from %.1f", now.Name, now.MedianMS, before.MedianMS))
		}
	}
}
