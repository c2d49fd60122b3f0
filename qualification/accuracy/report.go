package accuracy

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// A Report has a score for each language and relation that has a site or a link.
type Report struct {
	Scores []Score `json:"scores"`
}

// A Score counts the distinct (source, target) pairs of one relation in one language.
// For field_read and field_write, the source is a line.
type Score struct {
	Language string `json:"language"`
	Relation string `json:"relation"`
	// Claimed pairs are in the graph, and Right ones among them are the oracle's too.
	Claimed int `json:"claimed"`
	Right   int `json:"right"`
	// Expected pairs are those that the graph must have, and Found ones those that it has.
	Expected int `json:"expected"`
	Found    int `json:"found"`
	// Precision is Right/Claimed and Recall is Found/Expected; each is nil with nothing to divide by.
	Precision *float64 `json:"precision,omitempty"`
	Recall    *float64 `json:"recall,omitempty"`
	Apart     Apart    `json:"apart"`
	// Errors and Misses have their commonest cause first.
	Errors []Cause `json:"errors,omitempty"`
	Misses []Cause `json:"misses,omitempty"`
}

// Apart counts what is neither right nor wrong.
type Apart struct {
	UndecidedSites  int `json:"undecided_sites"`  // that the oracle can't decide
	UndecidedLinks  int `json:"undecided_links"`  // at such sites
	UncompiledLinks int `json:"uncompiled_links"` // from or to files that it didn't compile
	// LocalFieldSites use a field of an unnamed type inside a function, which is no node, as a local is none.
	LocalFieldSites int `json:"local_field_sites,omitempty"`
}

// A Cause is a kind of error or miss.
type Cause struct {
	Name     string    `json:"cause"`
	Count    int       `json:"count"`
	Examples []Example `json:"examples,omitempty"`
}

// An Example is a wrong or missing link, and its first site.
type Example struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Source string `json:"source"`
	Target string `json:"target"`
}

func addExample(causes []Cause, name string, example Example, limit int) []Cause {
	name = cmp.Or(strings.TrimSuffix(name, ": "), "other")
	at := slices.IndexFunc(causes, func(c Cause) bool { return c.Name == name })
	if at < 0 {
		at, causes = len(causes), append(causes, Cause{Name: name})
	}
	if causes[at].Count++; len(causes[at].Examples) < limit {
		causes[at].Examples = append(causes[at].Examples, example)
	}
	return causes
}

func (s *Score) finish() {
	s.Precision, s.Recall = ratio(s.Right, s.Claimed), ratio(s.Found, s.Expected)
	for _, causes := range [][]Cause{s.Errors, s.Misses} {
		slices.SortFunc(causes, func(a, b Cause) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	}
}

func ratio(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

// percent rounds down, so that 100% means no fault at all.
func percent(ratio *float64) string {
	if ratio == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", math.Floor(*ratio*1e4+1e-9)/100)
}

// String lays out the scores as a table, then the errors and misses by cause.
func (r *Report) String() string {
	var table, causes strings.Builder
	table.WriteString("language\trelation\tprecision\tright/claimed\trecall\tfound/expected\tundecided sites\tundecided links\tuncompiled links\n")
	for _, s := range r.Scores {
		fmt.Fprintf(&table, "%s\t%s\t%s\t%d/%d\t%s\t%d/%d\t%d\t%d\t%d\n", s.Language, s.Relation,
			percent(s.Precision), s.Right, s.Claimed, percent(s.Recall), s.Found, s.Expected,
			s.Apart.UndecidedSites, s.Apart.UndecidedLinks, s.Apart.UncompiledLinks)
		describeCauses(&causes, s.Language+" "+s.Relation+", errors", s.Errors)
		describeCauses(&causes, s.Language+" "+s.Relation+", misses", s.Misses)
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, table.String()) // a Builder can't fail
	_ = columns.Flush()
	return text.String() + causes.String()
}

func describeCauses(text *strings.Builder, title string, causes []Cause) {
	if len(causes) > 0 {
		fmt.Fprintf(text, "\n%s:\n", title)
	}
	for _, cause := range causes {
		fmt.Fprintf(text, "%7d  %s\n", cause.Count, cause.Name)
		for _, e := range cause.Examples {
			fmt.Fprintf(text, "           %s:%d  %s -> %s\n", e.File, e.Line, e.Source, e.Target)
		}
	}
}
