package query_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
)

func TestFilters(t *testing.T) {
	const use = "from lib import work\ndef %s(other):\n    work()\n    other.work()\n"
	files := map[string]string{"lib.py": "def work(): pass\n", "top.py": "from api.views import view\ndef run(): view(1)\n"}
	for path, name := range map[string]string{"api/views.py": "view", "api2/jobs.py": "job", "tests/test_lib.py": "test_work"} {
		files[path] = strings.Replace(use, "%s", name, 1)
	}
	g, _ := build(t, files)
	for _, c := range []struct {
		noTests       bool
		folder, paths string
		want          []string
	}{
		{false, "", "", []string{"api/views.py", "api2/jobs.py", "tests/test_lib.py"}},
		{true, "", "", []string{"api/views.py", "api2/jobs.py"}},
		{false, "", "api", []string{"api/views.py"}},
		{false, "", "api/ tests/test_lib.py", []string{"api/views.py", "tests/test_lib.py"}},
		{true, "", "*s.py", []string{"api/views.py", "api2/jobs.py"}},
		{false, "api2", ".", []string{"api2/jobs.py"}},
	} {
		g.Folder = c.folder
		if err := g.Narrow(c.noTests, strings.Fields(c.paths)); err != nil {
			t.Fatal(err)
		}
		answer := g.Callers(g.node("work"), 0)
		var results, possible []string
		for i, u := range answer.Results {
			results, possible = append(results, u.Path), append(possible, answer.Possible.Results[i].Path)
		}
		if !slices.Equal(results, c.want) || !slices.Equal(possible, c.want) || answer.Possible.Total != len(c.want) || answer.LeftOut != 3-len(c.want) {
			t.Errorf("%+v gives:\n%s", c, text(answer))
		}
	}

	g.Folder = ""
	if err := g.Narrow(false, []string{"top.py"}); err != nil {
		t.Fatal(err)
	}
	if got := g.Impact(g.node("work"), 0, false, 0); got.Total != 1 || got.Results[0].Symbol.ID != "top.py#run" {
		t.Errorf("impact doesn't walk through what it leaves out:\n%s", text(got))
	}
	if got := g.Search("view", "", 0); got.Total != 0 || got.LeftOut == 0 {
		t.Errorf("search:\n%s", text(got))
	}
	if _, isBad := errors.AsType[*query.FilterError](g.Narrow(false, []string{"api/["})); !isBad {
		t.Error("a broken glob is accepted")
	}
}

func TestOnlyNearNamesAreSuggested(t *testing.T) {
	g, _ := build(t, map[string]string{"shop.py": `
class Cart:
    def total(self): "Says whether the payment was refunded."
    def name(self): pass
class Order:
    def total(self): pass
    def totals(self): pass
def get_user_name(): pass
def get_user_name_from_session_cookie(): pass
def run(): pass
`})
	for name, want := range map[string]string{
		"Cart.totl":   "Cart.total",
		"Crat.totl":   "Cart.total",
		"Store.total": "Cart.total Order.total",
		"getUsername": "get_user_name",
		"user_name":   "get_user_name",
		"Store.totl":  "",
		"save":        "",
		"rub":         "",
		"refunded":    "",
		"cookie":      "",
	} {
		_, err := g.Lookup(name, 0)
		failure, ok := errors.AsType[*query.LookupError](err)
		if !ok {
			t.Fatalf("%s gives %v", name, err)
		}
		var got []string
		for _, s := range failure.Candidates.Results {
			got = append(got, s.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s suggests %q, want %q", name, got, want)
		}
	}
}
