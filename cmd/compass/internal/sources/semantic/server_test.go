package semantic_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/drive"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/semantic"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/layertest"
)

const key = "key-that-must-not-leak"

type object = map[string]any

type passage struct {
	ID   int
	Text string
}

// A bench is a project, and a server that speaks each maker's protocol.
type bench struct {
	*layertest.Project
	t       *testing.T
	config  provider.Config
	options semantic.Options
	// fault, if set, may write a response of its own, or return the text of a reply.
	fault func(w http.ResponseWriter, r *http.Request, passages []passage) (reply string, handled bool)

	mutex sync.Mutex
	sent  []string
}

// cutOff is a reply that ends at the token limit.
const cutOff = `{"concepts": [`

func newBench(t *testing.T, backend, archive string) *bench {
	b := &bench{Project: layertest.New(t, archive), t: t, options: semantic.Options{TokenBudget: 4000, MaxConcurrency: 1}}
	server := httptest.NewServer(b)
	t.Cleanup(server.Close)
	b.config = provider.Config{Backend: backend, Model: "m", BaseURL: server.URL, Policy: remote.Policy{Timeout: time.Minute, FirstPause: time.Millisecond}}
	return b
}

func (b *bench) prepare() *semantic.Job {
	var err error
	b.options.Provider, err = provider.New(b.config, func(string) string { return key + "\r" })
	b.Must(err)
	b.sent = nil
	job, err := semantic.Prepare(b.t.Context(), b.Tree(), b.Stored(semantic.Name), b.Stored(drive.Name), b.options)
	b.Must(err)
	return job
}

func (b *bench) try() (*graphdoc.Layer, error) { return b.prepare().Run(b.t.Context()) }

// extract fails unless the run takes so many requests; -1 is any number.
func (b *bench) extract(requests int) *semantic.Job {
	b.t.Helper()
	job := b.prepare()
	b.Store(job.Run(b.t.Context()))
	b.Must(job.Finish())
	if requests >= 0 && len(b.sent) != requests {
		b.t.Fatalf("%d requests, want %d: %q", len(b.sent), requests, b.sent)
	}
	return job
}

// userText finds the JSON that a request presents, wherever its protocol puts it.
func userText(value any) string {
	text := ""
	switch value := value.(type) {
	case string:
		if strings.HasPrefix(value, `{"pa`) {
			return value
		}
	case []any:
		for _, item := range value {
			text += userText(item)
		}
	case object:
		for _, item := range value {
			text += userText(item)
		}
	}
	return text
}

func (b *bench) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	b.mutex.Lock()
	b.sent = append(b.sent, string(body))
	b.mutex.Unlock()
	if given := r.Header.Get("Authorization") + r.Header.Get("X-Api-Key") + r.Header.Get("X-Goog-Api-Key"); strings.HasSuffix(given, key) == (b.config.Backend == "ollama") {
		http.Error(w, "no key", http.StatusUnauthorized)
		return
	}
	var request any
	var shown struct{ Passages, Pairs []passage }
	_ = json.Unmarshal(body, &request)
	_ = json.Unmarshal([]byte(userText(request)), &shown)
	reply := "Playback is done by `save`." // a transcript
	if shown.Pairs != nil {
		reply = `{"pairs": [{"id": 1, "same": true}]}`
	} else if shown.Passages != nil {
		reply = read(shown.Passages)
	}
	if b.fault != nil {
		if other, handled := b.fault(w, r, shown.Passages); handled && other == "" {
			return
		} else if handled {
			reply = other
		}
	}
	ending := func(whole, cut string) string { return map[bool]string{false: whole, true: cut}[reply == cutOff] }
	response, known := map[string]object{
		"/audio/transcriptions": {"text": reply},
		"/chat/completions": {
			"choices": []object{{"message": object{"content": reply}, "finish_reason": ending("stop", "length")}},
			"usage":   object{"prompt_tokens": 7, "completion_tokens": 3},
		},
		"/v1/messages": {
			"content": []object{{"type": "text", "text": reply}}, "stop_reason": ending("end_turn", "max_tokens"), "usage": object{"input_tokens": 7, "output_tokens": 3},
		},
		"/v1beta/models/m:generateContent": {
			"candidates":    []object{{"content": object{"parts": []object{{"text": reply}}}, "finishReason": ending("STOP", "MAX_TOKENS")}},
			"usageMetadata": object{"promptTokenCount": 7, "candidatesTokenCount": 3},
		},
		"/api/chat": {"message": object{"content": reply}, "done": true, "done_reason": ending("stop", "length"), "prompt_eval_count": 7, "eval_count": 3},
	}[r.URL.Path]
	if !known {
		http.Error(w, r.URL.Path, http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(response)
}

var sentence = regexp.MustCompile("(?m)^(\\S+) is (?:done by `(.+)`|.*)\\.$")

// read is a model that understands "NAME is ...." and "NAME is done by `CODE`."
func read(passages []passage) string {
	concepts, links, groups := []object{}, []object{}, []object{}
	for _, p := range passages {
		var members []object
		for _, m := range sentence.FindAllStringSubmatch(strings.Replace(p.Text, "(the attached image)", "Diagram is seen.", 1), -1) {
			concepts = append(concepts, object{"passage": p.ID, "quote": m[0], "name": m[1], "kind": "term", "description": m[0]})
			if members = append(members, object{"name": m[1], "type": "concept"}); m[2] != "" {
				members = append(members, object{"name": m[2], "type": "code"})
				links = append(links, object{"passage": p.ID, "quote": m[0], "source": m[1], "relation": "implemented_by", "target": m[2], "target_type": "code"})
			}
			if len(members) == 4 {
				groups = append(groups, object{"passage": p.ID, "quote": m[0], "label": "All", "relation": "form", "members": members})
			}
		}
	}
	text, _ := json.Marshal(object{"concepts": concepts, "links": links, "groups": groups})
	return string(text)
}

func sentences(count int) (text string) {
	for i := range count {
		text += fmt.Sprintf("Idea%d is one of a great many that this long document has to offer.\n\n", i)
	}
	return text
}
