package resolve

import "github.com/compass-graph/compass/internal/lang/eval"

// Sites returns a function that evaluates a source's calls and imports again, and
// says what became of each. state is what Update returned for the same sources.
func Sites(state []byte, in Input) (func(path string) ([]eval.Site, error), error) {
	t, err := resolvedTree(state, in)
	if err != nil {
		return nil, err
	}
	return func(path string) ([]eval.Site, error) {
		unit := t.Unit(path)
		if unit == nil {
			return nil, t.err()
		}
		sites := eval.Sites(unit, t)
		return sites, t.err()
	}, nil
}
