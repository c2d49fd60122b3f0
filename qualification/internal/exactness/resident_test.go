package exactness

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/compass-graph/compass/engine"
)

// A resident engine is asked right after each change. Meanwhile other processes query and
// update the same cache now and then, and the resident one ends and starts again.
func TestAResidentEngineAnswersAsACleanBuild(t *testing.T) {
	eachGrammar(t, func(t *testing.T, g *grammar) {
		var resolved, reused int
		rapid.Check(t, func(t *rapid.T) {
			h, resident := startHistory(t, g), engine.NewResident(func() {})
			defer func() { resident.Close() }()
			for range stepsPerHistory / 2 {
				step := h.step()
				got, result := h.project.Answers(resident.Refresh)
				work := result.Receipt.Stages[engine.StageResolve]
				resolved, reused = resolved+work.Computed, reused+work.Reused

				answers, published := h.project.Clean()
				h.project.MatchText(step, got, answers)
				if below(t, 3) == 0 {
					resident.Close()
					resident = engine.NewResident(func() {})
				}
				switch below(t, 5) {
				case 0:
					h.project.MatchAnswers(step, engine.Refresh, answers)
				case 1:
					h.project.Update()
					h.project.Match(step, published)
				}
			}
			h.project.MatchClean("the last step")
		})
		if reused < resolved/2 {
			t.Errorf("%d files were resolved and only %d reused", resolved, reused)
		}
	})
}
