// Package all lists the languages that Compass reads.
package all

import (
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/ecmascript"
	"github.com/compass-graph/compass/internal/lang/golang"
	"github.com/compass-graph/compass/internal/lang/python"
)

// Languages returns every language, in a fixed order.
func Languages() []*lang.Language {
	return append([]*lang.Language{
		golang.Language(),
		python.Language(),
	}, ecmascript.Languages()...)
}
