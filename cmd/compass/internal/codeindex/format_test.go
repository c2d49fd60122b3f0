package codeindex

import (
	"maps"
	"os"
	"strings"
	"testing"
)

// stored is a repository with pages, a review and a snapshot in their first formats. It is never written anew.
func stored(t *testing.T) *project {
	archive, err := os.ReadFile("testdata/format1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return newProject(t, string(archive))
}

func TestFirstFormatsOpen(t *testing.T) {
	p := stored(t)
	verified, err := p.index().Verify(t.Context())
	if p.check(err); verified.Current != 3 || len(verified.Notes) > 0 {
		t.Errorf("verify: %+v", verified)
	}
	p.build()
	for _, pending := range p.review(Decisions{}).Pending {
		if pending.Change == "new" {
			t.Errorf("the decision on %s was not read", pending.ID)
		}
	}
}

func TestNewerFormatsAreRefused(t *testing.T) {
	for _, c := range []struct {
		file, from, to string
		verify, review bool
	}{
		{reviewFile, `"format": 1`, `"format": 2, "voters": []`, true, true},
		{PagesFolder + "/greet.md", "format: 1\n", "format: 2\n", true, true},
		{PagesFolder + "/" + edgesFile, "format: 1\n", "format: 2\n", false, true},
		{"manifest.json", `"contract_version": "1"`, `"shards": 4, "contract_version": "2"`, true, false},
	} {
		p := stored(t)
		p.build()
		for name := range p.files(".compass/snapshots") {
			if strings.HasSuffix(name, "/"+c.file) {
				c.file = ".compass/snapshots/" + name
			}
		}
		p.edit(c.file, c.from, c.to)
		before := p.files(PagesFolder)
		refused := func(err error) {
			if err == nil || !strings.Contains(err.Error(), "upgrade Compass") || strings.Contains(err.Error(), "delete") || !maps.Equal(before, p.files(PagesFolder)) {
				t.Errorf("%s: got %v", c.file, err)
			}
		}
		if _, err := p.index().Verify(t.Context()); c.verify {
			refused(err)
		}
		if _, err := p.index().Review(t.Context(), Decisions{ApproveAll: true}); c.review {
			refused(err)
		}
	}
}
