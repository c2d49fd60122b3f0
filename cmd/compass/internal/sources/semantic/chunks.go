package semantic

import (
	"strings"
	"unicode/utf8"

	"github.com/compass-graph/compass/fingerprint"
)

// A passage is an image, or as much of a unit's text as fits a chunk.
type passage struct {
	*unit
	start, end int
}

func (p passage) String() string { return p.text[p.start:p.end] }

// key names it by content alone, so that equal passages are paid for once.
func (p passage) key() string {
	if p.isImage() {
		return p.content
	}
	return fingerprint.Of([]byte(p.String())).String()
}

const (
	imageTokens   = 1600
	framingTokens = 12 // around each passage
	// maxPassages keeps one bad reply from failing many documents.
	maxPassages = 16
	// A passage under minSplit bytes whose reply is cut off has a model that doesn't stop.
	minSplit = 240
)

// tokens is an estimate, as each maker counts differently: four ASCII characters, or one of any other.
func tokens(text string) int {
	quarters := 3
	for _, r := range text {
		quarters += weight(r)
	}
	return quarters / 4
}

func weight(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	return 4
}

func (p passage) tokens() int {
	if p.isImage() {
		return imageTokens
	}
	return tokens(p.String()) + framingTokens
}

// breakBefore returns where to end a text of more than limit bytes: at the best break in the second half.
func breakBefore(text string, limit int) int {
	for _, separator := range [...]string{"\n\n", "\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[limit/2:limit], separator); at >= 0 {
			return limit/2 + at + len(separator)
		}
	}
	for limit > 1 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return limit
}

func (u *unit) cut(budget int) (passages []passage) {
	if u.isImage() {
		return []passage{{unit: u}}
	}
	for start := 0; start < len(u.text); {
		end, room := len(u.text), 4*(budget-framingTokens)
		for offset, r := range u.text[start:] {
			if room -= weight(r); room < 0 {
				end = start + breakBefore(u.text[start:], offset)
				break
			}
		}
		if p := (passage{u, start, end}); strings.TrimSpace(p.String()) != "" {
			passages = append(passages, p)
		}
		start = end
	}
	return passages
}

func (p passage) halves() []passage {
	middle := p.start + breakBefore(p.String(), (p.end-p.start)*3/5)
	return []passage{{p.unit, p.start, middle}, {p.unit, middle, p.end}}
}

// leaves follows the splits that replies have called for.
func (j *Job) leaves(passages []passage) (list []passage) {
	for _, p := range passages {
		if answer, _ := j.pending.get(p.key()); answer.Split && p.end-p.start >= minSplit {
			list = append(list, j.leaves(p.halves())...)
		} else {
			list = append(list, p)
		}
	}
	return list
}

// chunks packs the passages that have no answer yet.
func (j *Job) chunks() (chunks [][]passage) {
	room, listed := 0, map[string]bool{}
	for _, u := range j.units {
		if u.facts != nil {
			continue
		}
		u.passages = u.cut(j.TokenBudget)
		for _, p := range j.leaves(u.passages) {
			if answer, _ := j.pending.get(p.key()); answer.Facts != nil || listed[p.key()] {
				continue
			}
			if p.isImage() || p.tokens() > room || len(chunks[len(chunks)-1]) == maxPassages {
				chunks, room = append(chunks, nil), j.TokenBudget
			}
			listed[p.key()], chunks[len(chunks)-1] = true, append(chunks[len(chunks)-1], p)
			if room -= p.tokens(); p.isImage() {
				room = 0
			}
		}
	}
	return chunks
}

// gather joins the facts of a unit's passages, and reports whether they are whole.
func (j *Job) gather(u *unit) bool {
	if u.facts != nil || len(u.passages) == 0 {
		return u.facts != nil
	}
	all, line, counted := new(facts), 0, 0
	for _, p := range j.leaves(u.passages) {
		answer, _ := j.pending.get(p.key())
		if answer.Facts == nil {
			if j.Failures[u.bound.File] == "" {
				j.Failures[u.bound.File] = "it was not read, after other failures"
			}
			return false
		}
		line, counted = line+strings.Count(u.text[counted:p.start], "\n"), p.start
		all.add(answer.Facts, line)
	}
	u.facts = all
	return true
}

// A Plan is what a run would send.
type Plan struct {
	Backend string        `json:"backend"`
	Model   string        `json:"model"`
	URL     string        `json:"url"`
	Files   []PlannedFile `json:"files"`
	Chunks  int           `json:"chunks"`
	// Tokens estimates the input, prompts included. What a recording says is not known yet.
	Tokens  int               `json:"tokens"`
	Cached  int               `json:"cached"`
	Skipped map[string]string `json:"skipped"`
}

// A PlannedFile is one that would be sent.
type PlannedFile struct {
	Path      string `json:"path"`
	Tokens    int    `json:"tokens"`
	Recording bool   `json:"recording,omitempty"`
}

// Plan sends and writes nothing.
func (j *Job) Plan() Plan {
	plan := Plan{Backend: j.Provider.Backend, Model: j.Provider.Model, URL: j.Provider.BaseURL, Files: []PlannedFile{}, Cached: j.Usage.Cached, Skipped: j.skipped}
	for _, u := range j.untranscribed() {
		plan.Files = append(plan.Files, PlannedFile{Path: u.bound.File, Recording: true})
	}
	for _, chunk := range j.chunks() {
		plan.Chunks, plan.Tokens = plan.Chunks+1, plan.Tokens+tokens(j.instructions())
		for _, p := range chunk {
			if len(plan.Files) == 0 || plan.Files[len(plan.Files)-1].Path != p.bound.File {
				plan.Files = append(plan.Files, PlannedFile{Path: p.bound.File})
			}
			plan.Files[len(plan.Files)-1].Tokens += p.tokens()
			plan.Tokens += p.tokens()
		}
	}
	return plan
}
