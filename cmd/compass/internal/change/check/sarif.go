package check

import (
	"net/url"
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/tree/config"
)

// SARIF returns the findings as a SARIF 2.1.0 log, ready to be encoded as JSON.
// Its paths are from the top of the repository, as code hosts expect.
func (r *Result) SARIF(version string) any {
	type object = map[string]any
	var descriptors []object
	for _, rule := range rules(config.Check{}) {
		descriptors = append(descriptors, object{"id": rule.name, "shortDescription": object{"text": rule.summary}})
	}
	// A message takes brackets for a link.
	plain := strings.NewReplacer(`[`, `\[`, `]`, `\]`)
	results := []object{}
	for _, f := range r.Findings {
		location := object{
			"artifactLocation": object{"uri": (&url.URL{Path: path.Join(r.lead, f.Path)}).String(), "uriBaseId": "%SRCROOT%"},
			"region":           object{"startLine": f.Line},
		}
		results = append(results, object{
			"ruleId": f.Rule, "level": f.Level(), "message": object{"text": plain.Replace(f.Message)},
			"locations": []object{{"physicalLocation": location}},
		})
	}
	driver := object{"name": "compass", "version": version, "rules": descriptors}
	return object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0",
		"runs": []object{{"tool": object{"driver": driver}, "results": results}},
	}
}
