package semantic_test

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/semantic"
)

const noFacts = `{"concepts": [], "links": [], "groups": []}`

func TestGoingBackIsFree(t *testing.T) {
	b := newBench(t, "openai", project+"-- other.md --\nBilling is a word.\n")
	b.Write("talk.mp3", "ID3\x00sound")
	b.options.DedupLLM = true
	b.extract(3) // the recording, the text, and a tie
	first := b.Published()

	b.config.Backend, b.options.Deep = "anthropic", true
	b.extract(2)
	b.Expect("!concept:playback")
	b.config.Backend, b.options.Deep = "openai", false
	b.extract(0)
	b.Match("going back", first)
	b.config.Backend, b.options.Deep = "anthropic", true
	b.extract(0)
}

func TestPartialLayerNamesEachModel(t *testing.T) {
	b := newBench(t, "openai", project)
	b.extract(1)
	b.config.Model, b.options.AllowPartial = "new", true
	b.fault = func(w http.ResponseWriter, _ *http.Request, passages []passage) (string, bool) {
		refused := slices.ContainsFunc(passages, func(p passage) bool { return strings.Contains(p.Text, "Billing") })
		if refused {
			_, _ = io.WriteString(w, `{"choices": [{"message": {"refusal": "No."}}]}`)
		}
		return "", refused
	}
	b.extract(3) // both, and then each alone
	b.Expect("concept:storage", "concept:billing")
	if state := b.Manifest.Layers[semantic.Name]; state.Provenance["model"] != "m, new" || !slices.Equal(state.Missing, []string{"notes.txt"}) {
		t.Errorf("state %+v", state)
	}
	b.fault = nil
	b.extract(1)
	if state := b.Manifest.Layers[semantic.Name]; state.Provenance["model"] != "new" || state.State != "current" {
		t.Errorf("state %+v", state)
	}
}

func TestRunThatOnlyTakesAwayFails(t *testing.T) {
	const invented = `{"concepts": [{"passage": 1, "quote": "not in any text", "name": "A", "kind": "term", "description": ""}], "links": [], "groups": []}`
	replyWith := func(b *bench, text string) {
		b.fault = func(http.ResponseWriter, *http.Request, []passage) (string, bool) { return text, true }
	}
	for name, test := range map[string]struct {
		change func(*bench)
		fails  bool
	}{
		"a model that says nothing": {func(b *bench) { b.config.Model = "new"; replyWith(b, noFacts) }, true},
		"a model that only sees": {func(b *bench) {
			b.config.Model = "new"
			b.Write("a.png", "\x89PNG\r\n\x1a\npixels")
			replyWith(b, invented)
		}, true},
		"an edit whose facts are all dropped": {func(b *bench) { b.Write("notes.txt", "Edited."); replyWith(b, invented) }, true},
		"an edit that leaves nothing to say":  {func(b *bench) { b.Write("notes.txt", "Edited."); replyWith(b, noFacts) }, false},
		"a new file whose facts are dropped":  {func(b *bench) { b.Write("new.txt", "New."); replyWith(b, invented) }, false},
		"a server that is down": {func(b *bench) {
			b.Write("new.txt", "New.")
			b.options.AllowPartial = true
			b.fault = func(w http.ResponseWriter, _ *http.Request, _ []passage) (string, bool) {
				w.WriteHeader(http.StatusForbidden)
				return "", true
			}
		}, true},
	} {
		b := newBench(t, "openai", project)
		b.extract(1)
		test.change(b)
		if _, err := b.try(); errors.Is(err, semantic.ErrFruitless) != test.fails || !test.fails && err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
