package resolve

import "github.com/compass-graph/compass/internal/lang/eval"

// Ask returns a function that lends the sources as an evaluator sees them, and
// reports any failure to load one. state is what Update returned for the same sources.
func Ask(state []byte, in Input) (func(use func(eval.World)) error, error) {
	t, err := resolvedTree(state, in)
	if err != nil {
		return nil, err
	}
	return func(use func(eval.World)) error {
		use(t)
		return t.err()
	}, nil
}
