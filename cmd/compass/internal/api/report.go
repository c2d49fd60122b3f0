package api

import (
	"encoding/json"
	"fmt"
)

// A Report is what a helper program found, in the index's own JSON.
type Report struct {
	Modules      []*Module
	Dependencies []Dependency
	Unresolved   []Unresolved
	Warnings     []string
}

// ReadReport decodes a helper's answer into a Report, or into a struct that embeds one.
func ReadReport(helper string, text []byte, report any) error {
	if err := json.Unmarshal(text, report); err != nil {
		return fmt.Errorf("read the answer of %s: %w", helper, err)
	}
	return nil
}

// Merge adds a helper's findings.
func (x *Index) Merge(r Report) {
	x.Modules = append(x.Modules, r.Modules...)
	x.Unresolved = append(x.Unresolved, r.Unresolved...)
	x.Warnings = append(x.Warnings, r.Warnings...)
	for _, d := range r.Dependencies {
		x.Use(d)
	}
}
