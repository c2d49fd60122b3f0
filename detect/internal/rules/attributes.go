package rules

// This file reads, from .gitattributes files, the two attributes with which a project
// tells GitHub's Linguist what its developers did not write. gitattributes(5) has the rules.

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/detect/internal/ignore"
)

// A Claim is what the attributes say of a file.
type Claim uint8

// The claims.
const (
	Unmentioned Claim = iota
	Unspecified       // by !name, which cancels what was said before
	Affirmed
	Denied
)

// Claims hold the values of linguist-generated and linguist-vendored.
type Claims struct{ Generated, Vendored Claim }

// over returns c, with earlier claims where it makes none.
func (c Claims) over(earlier Claims) Claims {
	if c.Generated == Unmentioned {
		c.Generated = earlier.Generated
	}
	if c.Vendored == Unmentioned {
		c.Vendored = earlier.Vendored
	}
	return c
}

// An attributeLayer is one .gitattributes file, in a chain from the innermost outwards.
type attributeLayer struct {
	patterns ignore.List
	claims   []Claims // parallel to patterns
	macros   map[string]Claims
	depth    int
	outer    *attributeLayer
}

// AddAttributes adds the text of the folder's .gitattributes.
func (s *Scope) AddAttributes(text string) {
	l := &attributeLayer{macros: map[string]Claims{}, depth: s.depth, outer: s.attributes}
	if l.outer != nil {
		maps.Copy(l.macros, l.outer.macros)
	}
	for line := range strings.Lines(text) {
		subject, attributes := splitAttributes(strings.TrimSpace(line))
		claims := l.claimsOf(attributes)
		if macro, ok := strings.CutPrefix(subject, "[attr]"); ok {
			l.macros[macro] = claims
		} else if pattern, ok := ignore.Compile(subject); ok && !pattern.Negated && claims != (Claims{}) {
			l.patterns, l.claims = append(l.patterns, pattern), append(l.claims, claims)
		}
	}
	s.attributes = l
}

// splitAttributes returns a line's pattern, which may be quoted, and its attributes.
func splitAttributes(line string) (pattern string, attributes []string) {
	if line == "" || line[0] == '#' {
		return "", nil
	}
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		pattern, _ = strconv.Unquote(quoted)
		return pattern, strings.Fields(line[len(quoted):])
	}
	words := strings.Fields(line)
	return words[0], words[1:]
}

func (l *attributeLayer) claimsOf(attributes []string) (claims Claims) {
	for _, attribute := range attributes {
		name, value, _ := strings.Cut(attribute, "=")
		claim := Affirmed
		if attribute[0] == '-' || value == "false" {
			claim = Denied
		} else if attribute[0] == '!' {
			claim = Unspecified
		}
		name = strings.TrimLeft(name, "-!")
		switch {
		case name == "linguist-generated":
			claims.Generated = claim
		case name == "linguist-vendored":
			claims.Vendored = claim
		case claim == Affirmed:
			claims = l.macros[name].over(claims)
		}
	}
	return claims
}

// Claims returns the attributes of a file in the scope's folder, by its path from the root.
func (s *Scope) Claims(path string) (claims Claims) {
	for l := s.attributes; l != nil; l = l.outer {
		for i := range slices.Backward(l.patterns) {
			if l.patterns[i:i+1].Match((s.settings.Lead + path)[l.depth:], false) != nil {
				claims = claims.over(l.claims[i])
			}
		}
	}
	return claims
}
