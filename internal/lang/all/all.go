// Package all lists the languages that Compass reads.
package all

import "github.com/compass-graph/compass/internal/lang"

// Languages returns every language, in a fixed order.
func Languages() []*lang.Language {
	return []*lang.Language{}
}
