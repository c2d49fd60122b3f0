package semantic

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/compass-graph/compass/internal/base/secret"
	"github.com/compass-graph/compass/internal/graph/layer"
)

const (
	maxReply   = 1 << 20
	maxItems   = 500 // of one list
	maxText    = 4000
	maxName    = 120
	minQuote   = 6 // in the weight of its letters and digits
	maxMembers = 50
)

// facts are what a passage, or a unit, supports.
type facts struct {
	Concepts []concept `json:"concepts,omitempty"`
	Links    []link    `json:"links,omitempty"`
	Groups   []group   `json:"groups,omitempty"`
	Dropped  int       `json:"dropped,omitempty"`
}

type evidence struct {
	Passage int    `json:"passage,omitempty"` // only in a reply
	Quote   string `json:"quote"`
	Line    int    `json:"line,omitempty"` // of the text
}

type concept struct {
	Name        string `json:"name"`
	Kind        string `json:"kind"`
	Description string `json:"description"`
	evidence
}

type link struct {
	Source     string `json:"source"`
	Relation   string `json:"relation"`
	Target     string `json:"target"`
	TargetType string `json:"target_type"`
	evidence
}

type group struct {
	Label    string   `json:"label"`
	Relation string   `json:"relation"`
	Members  []member `json:"members"`
	evidence
}

type member struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// add appends the facts of a passage that starts after some lines.
func (f *facts) add(other *facts, lines int) {
	for _, c := range other.Concepts {
		c.Line += lines
		f.Concepts = append(f.Concepts, c)
	}
	for _, l := range other.Links {
		l.Line += lines
		f.Links = append(f.Links, l)
	}
	for _, g := range other.Groups {
		g.Line += lines
		f.Groups = append(f.Groups, g)
	}
	f.Dropped += other.Dropped
}

// decode holds a reply to its schema and limits. No error repeats the reply.
func decode(reply string, s schema, into any) error {
	if len(reply) > maxReply {
		return fmt.Errorf("the reply is longer than %d bytes", maxReply)
	}
	if fenced, ok := strings.CutPrefix(strings.TrimSpace(reply), "```"); ok {
		reply = strings.TrimSuffix(strings.TrimPrefix(fenced, "json"), "```")
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(reply))
	if decoder.Decode(&value) != nil || !errors.Is(decoder.Decode(new(any)), io.EOF) {
		return errors.New("the reply is not JSON")
	}
	if err := conform(value, s, "the reply"); err != nil {
		return err
	}
	if json.Unmarshal([]byte(reply), into) != nil {
		return errors.New("the reply has a number that is no id")
	}
	return nil
}

// conform leaves enums to the caller, as an unknown relation costs only its own fact.
func conform(value any, s schema, where string) error {
	fits := false
	switch value := value.(type) {
	case map[string]any:
		properties, _ := s["properties"].(fields)
		names := slices.Sorted(slices.Values(properties.names()))
		if fits = properties != nil; fits && !slices.Equal(slices.Sorted(maps.Keys(value)), names) {
			return fmt.Errorf("%s must have exactly the fields %s", where, strings.Join(names, ", "))
		}
		for _, f := range properties {
			if err := conform(value[f.name], f.schema, fmt.Sprintf("%q in %s", f.name, where)); err != nil {
				return err
			}
		}
	case []any:
		if fits = s["type"] == "array"; len(value) > maxItems {
			return fmt.Errorf("%s has more than %d items", where, maxItems)
		}
		for i := 0; fits && i < len(value); i++ {
			if err := conform(value[i], s["items"].(schema), "an item of "+where); err != nil {
				return err
			}
		}
	case string:
		if fits = s["type"] == "string"; len(value) > maxText {
			return fmt.Errorf("%s is longer than %d bytes", where, maxText)
		}
	case float64:
		fits = s["type"] == "integer"
	case bool:
		fits = s["type"] == "boolean"
	}
	if !fits {
		return fmt.Errorf("%s is not of the type %s", where, s["type"])
	}
	return nil
}

// validate returns the facts that each passage of a chunk supports.
func validate(reply string, chunk []passage) ([]facts, error) {
	var claimed facts
	if err := decode(reply, factsSchema(0), &claimed); err != nil {
		return nil, err
	}
	found, judges := make([]facts, len(chunk)), make([]*judge, len(chunk))
	for i, p := range chunk {
		judges[i] = newJudge(p, &found[i])
	}
	// keep counts a fact of no known passage against the first.
	keep := func(e *evidence, accept func(*judge) bool) {
		at := e.Passage - 1
		if e.Passage = 0; at < 0 || at >= len(chunk) {
			found[0].Dropped++
		} else if !judges[at].supports(e) || !accept(judges[at]) {
			found[at].Dropped++
		}
	}
	for _, c := range claimed.Concepts {
		keep(&c.evidence, func(j *judge) bool { return j.addConcept(c) })
	}
	for _, l := range claimed.Links {
		keep(&l.evidence, func(j *judge) bool { return j.addLink(l) })
	}
	for _, g := range claimed.Groups {
		keep(&g.evidence, func(j *judge) bool { return j.addGroup(g) })
	}
	return found, nil
}

// A judge holds facts against one passage.
type judge struct {
	*facts
	image bool
	// text is the passage, flattened, and lineStarts are where its lines begin in that.
	text       string
	lineStarts []int
}

func newJudge(p passage, found *facts) *judge {
	j := &judge{facts: found, image: p.isImage()}
	var text strings.Builder
	for line := range strings.Lines(p.String()) {
		j.lineStarts = append(j.lineStarts, text.Len())
		if line = flatten(line); line != "" {
			text.WriteString(line + " ")
		}
	}
	j.text = text.String()
	return j
}

// flatten removes what a faithful quote may still differ in: spacing, ligatures, and Markdown's emphasis.
func flatten(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if r == '*' || r == '`' || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(text))), " ")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func (j *judge) supports(e *evidence) bool {
	quote, substance := flatten(e.Quote), 0
	for _, r := range quote {
		if isWordRune(r) {
			substance += weight(r)
		}
	}
	if e.Quote = quote; j.image {
		return !secret.In(quote)
	}
	at := strings.Index(j.text, quote)
	e.Line, _ = slices.BinarySearch(j.lineStarts, at+1)
	return at >= 0 && substance >= minQuote
}

// cleanName returns "" for what can't be a name.
func cleanName(name string) string {
	if name = flatten(name); utf8.RuneCountInString(name) > maxName || layer.Slug(name) == "" || secret.In(name) {
		return ""
	}
	return name
}

func (j *judge) addConcept(c concept) bool {
	c.Name, c.Description = cleanName(c.Name), layer.Summary(flatten(c.Description))
	if c.Name == "" || !slices.Contains(conceptKinds, c.Kind) || secret.In(c.Description) {
		return false
	}
	j.Concepts = append(j.Concepts, c)
	return true
}

// end returns the name of a concept that the passage has, or of code that it spells, or else "".
func (j *judge) end(name, sort string) string {
	if name = cleanName(name); name == "" {
		return ""
	}
	if sort == "concept" && slices.ContainsFunc(j.Concepts, func(c concept) bool { return layer.Slug(c.Name) == layer.Slug(name) }) {
		return name
	}
	if name = strings.TrimSuffix(name, "()"); sort == "code" && name != "" && (j.image || hasWord(j.text, name)) {
		return strings.ReplaceAll(name, "::", ".")
	}
	return ""
}

// hasWord knows only ASCII as a part of a longer name, since Chinese and Japanese put no space around one.
func hasWord(text, word string) bool {
	joins := func(at int) bool {
		return at >= 0 && at < len(text) && text[at] < utf8.RuneSelf && isWordRune(rune(text[at]))
	}
	for from := 0; ; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		if from += at + 1; !joins(from-2) && !joins(from-1+len(word)) {
			return true
		}
	}
}

func (j *judge) addLink(l link) bool {
	source := j.end(l.Source, "concept")
	if l.Target = j.end(l.Target, l.TargetType); l.Target == "" || source == "" && l.Source != "" || !slices.Contains(relations, l.Relation) {
		return false
	}
	l.Source = source
	j.Links = append(j.Links, l)
	return true
}

func (j *judge) addGroup(g group) bool {
	var members []member
	for _, m := range g.Members {
		if m.Name = j.end(m.Name, m.Type); m.Name != "" && !slices.Contains(members, m) {
			members = append(members, m)
		}
	}
	g.Label, g.Members = cleanName(g.Label), members
	if g.Label == "" || len(members) < 3 || len(members) > maxMembers || !slices.Contains(groupRelations, g.Relation) {
		return false
	}
	j.Groups = append(j.Groups, g)
	return true
}
