package output

import "github.com/compass-graph/compass/internal/model"

func renderReport(*model.Graph) string { return "# Graph report\n" }
