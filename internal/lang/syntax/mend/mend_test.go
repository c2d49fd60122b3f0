package mend

import (
	"strings"
	"testing"
)

// toy accepts a text whose brackets pair and that has no question mark, and counts its calls.
type toy struct {
	calls int
	work  int64
	last  string
}

func (p *toy) parse(r Request) (o Outcome) {
	o.Work = min(4*int64(len(r.Text)), r.Limit)
	p.calls, p.work, p.last = p.calls+1, p.work+o.Work, r.Text
	if before, _, ok := strings.Cut(r.Text, "?"); ok {
		line := 1 + strings.Count(before, "\n")
		o.Faults = []Span{{line, 1 + strings.Count(r.Text, "\n")}}
	} else if strings.Count(r.Text, "(") != strings.Count(r.Text, ")") || strings.Count(r.Text, "{") != strings.Count(r.Text, "}") {
		o.Faults = []Span{{1, 1 + strings.Count(r.Text, "\n")}}
	}
	return o
}

func toyLanguage() *Language {
	return &Language{
		Literals: []Literal{SlashComment, String},
		Rewrites: []Rewrite{{Pattern: `new(\?)`, With: "_long"}},
		Guesses:  []Rewrite{{Pattern: `maybe(\?)`}},
	}
}

func TestResults(t *testing.T) {
	for name, c := range map[string]struct {
		source, text, written string
		line                  int
	}{
		"valid":         {"a {\n  b()\n}\n", "a {\n  b()\n}\n", "", 0},
		"rewritten":     {"new? a\nrenew\n", "new_long a\nrenew\n", "new?     a\nrenew\n", 0},
		"guessed":       {"a {\n  maybe? b\n}\n", "a {\n  maybe  b\n}\n", "a {\n  maybe? b\n}\n", 0},
		"open brace":    {"a {\n  if {\n  b\n}\nc {\n}\n", "a {\n      \n  b\n}\nc {\n}\n", "", 2},
		"two faults":    {"a {\n  f(\n}\nb {\n  x\n  y?\n}\n", "a {\n    \n}\nb {\n  x\n    \n}\n", "", 2},
		"one in a list": {"a(\n  b,\n  c?,\n  d)\ne\nf\ng\nh\ni\n", "a(\n  b,\n     \n  d)\ne\nf\ng\nh\ni\n", "", 3},
		"conflict":      {"<<<<<<< a\nf() {\n=======\nf(x) {\n>>>>>>> b\n}\n", "         \nf() {\n       \n      \n         \n}\n", "", 1},
		"quoted marker": {"// <<<<<<< a\n", "// <<<<<<< a\n", "", 0},
	} {
		var p toy
		got := toyLanguage().Parse(c.source, p.parse)
		if c.written == "" {
			c.written = c.text
		}
		if got.Text != c.text || got.Written != c.written || got.ErrorLine != c.line || p.last != got.Text {
			t.Errorf("%s: got %#v after parsing %q", name, got, p.last)
		}
		if got.Text == c.source && p.calls != 1 {
			t.Errorf("%s: a valid text took %d parses", name, p.calls)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	var deep strings.Builder
	for level := range 600 {
		deep.WriteString(strings.Repeat(" ", level) + "a {\n")
	}
	deep.WriteString(strings.Repeat(" ", 600) + "?\n")
	for level := 599; level >= 0; level-- {
		deep.WriteString(strings.Repeat(" ", level) + "}\n")
	}
	for name, source := range map[string]string{"many faults": strings.Repeat("?\n", 50_000), "a deep fault": deep.String()} {
		var p toy
		got := toyLanguage().Parse(source, p.parse)
		if spent := p.work + overhead*int64(p.calls); spent > WorkLimit(source)+overhead || got.ErrorLine == 0 || p.last != got.Text {
			t.Errorf("%s: spent %d of %d in %d parses, error on line %d", name, spent, WorkLimit(source), p.calls, got.ErrorLine)
		}
	}
}
