package fragment

import "github.com/compass-graph/compass/graphdoc"

// Doubt is lowest for the strongest confidence.
func Doubt(confidence string) int {
	switch confidence {
	case graphdoc.Extracted:
		return 0
	case graphdoc.Inferred:
		return 1
	}
	return 2
}
