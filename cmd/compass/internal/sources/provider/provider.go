// Package provider puts the makers' APIs behind one interface.
//
// Compass makes one or two kinds of request to each, so it writes them itself. The SDKs of
// the makers would double the size of the program, and slow every start.
package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/ollama/ollama/envconfig"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

// A Request asks for one JSON reply.
type Request struct {
	System, Text string
	Media        Media
	Schema       map[string]any
	// MaxInput and MaxOutput are in tokens.
	MaxInput, MaxOutput int
}

// A Reply is text, and what it cost.
type Reply struct {
	Text          string
	Truncated     bool
	Input, Output int
}

// A backend says what a maker offers.
type backend struct {
	model, transcriptionModel string
	// formerModel was the default in the first release. What it read need not be paid for again.
	formerModel string
	// catalog is where a user finds the names of models.
	catalog               string
	baseURL, baseVariable string
	keyVariables          []string
	images, recordings    []string // extensions
	// maxRecording is in bytes. maxSide is in pixels, and is zero where the server scales any image down.
	maxRecording, maxSide int
	boundsLists           bool

	headers    func(key string) map[string]string
	ask        func(context.Context, *Provider, Request) (Reply, error)
	transcribe func(context.Context, *Provider, Media) (Reply, error)
}

// Each default is the maker's latest small model that reads images and follows a schema.
var backends = map[string]backend{
	"openai": {
		model: "gpt-6-luna", formerModel: "gpt-5-mini", transcriptionModel: "gpt-transcribe", catalog: "https://developers.openai.com/api/docs/models",
		baseURL: "https://api.openai.com/v1", baseVariable: "OPENAI_BASE_URL", keyVariables: []string{"OPENAI_API_KEY"},
		images:     []string{".png", ".jpg", ".jpeg", ".webp", ".gif"},
		recordings: []string{".mp3", ".wav", ".m4a", ".ogg", ".flac", ".mp4", ".webm"}, maxRecording: 25_000_000, boundsLists: true,
		headers: bearer, ask: askOpenAI, transcribe: transcribeWithOpenAI,
	},
	"anthropic": {
		model: "claude-haiku-5-5", formerModel: "claude-haiku-4-5", catalog: "https://platform.claude.com/docs/en/about-claude/models/overview",
		baseURL: "https://api.anthropic.com", baseVariable: "ANTHROPIC_BASE_URL", keyVariables: []string{"ANTHROPIC_API_KEY"},
		images: []string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, maxSide: 8000,
		headers: anthropicHeaders, ask: askAnthropic,
	},
	"gemini": {
		model: "gemini-flash-latest", catalog: "https://ai.google.dev/gemini-api/docs/models",
		baseURL: "https://generativelanguage.googleapis.com", baseVariable: "GOOGLE_GEMINI_BASE_URL",
		keyVariables: []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}, images: []string{".png", ".jpg", ".jpeg", ".webp"},
		recordings: []string{".mp3", ".wav", ".m4a", ".ogg", ".flac", ".mp4", ".mov", ".webm"}, maxRecording: 14_000_000,
		headers: geminiHeaders, ask: askGemini, transcribe: transcribeWithGemini,
	},
	"ollama": {
		catalog: "`ollama list`", keyVariables: []string{"OLLAMA_API_KEY"}, images: []string{".png", ".jpg", ".jpeg", ".webp"}, boundsLists: true,
		headers: bearer, ask: askOllama,
	},
}

// Config chooses a model. An empty field is the backend's default.
type Config struct {
	Backend, Model, TranscriptionModel, BaseURL string
	Policy                                      remote.Policy
}

// A Provider is a model that has not been asked anything yet.
type Provider struct {
	Config
	backend
	base             *url.URL
	key, keyVariable string
	// chosen is the Config as the user gave it.
	chosen Config
}

const maxResponse = 8 << 20

// New checks a choice. Any error is the user's to fix.
func New(config Config, getenv func(string) string) (*Provider, error) {
	b, known := backends[config.Backend]
	if !known {
		return nil, fmt.Errorf("--backend: %q is not openai, anthropic, gemini or ollama", config.Backend)
	}
	p := &Provider{Config: config, backend: b, chosen: config}
	p.Model, p.Policy.MaxBytes = cmp.Or(p.Model, b.model), maxResponse
	if p.Model == "" {
		return nil, errors.New("--model: name one that `ollama list` shows")
	}
	p.TranscriptionModel = cmp.Or(config.TranscriptionModel, b.transcriptionModel, p.Model)
	for _, name := range b.keyVariables {
		if p.key == "" {
			p.key, p.keyVariable = strings.TrimSpace(getenv(name)), name // a file with CRLF leaves a CR
		}
	}
	if p.BaseURL = cmp.Or(p.BaseURL, getenv(b.baseVariable), b.baseURL); p.BaseURL == "" {
		p.BaseURL = envconfig.Host().String()
	}
	var err error
	if p.base, err = remote.ParseBase(p.BaseURL); err != nil {
		return nil, fmt.Errorf("--base-url: %w", err)
	}
	if p.Backend == "ollama" && p.base.Hostname() != ollamaCloud {
		p.key, p.keyVariable = "", "`ollama signin`" // such a server passes a cloud model's requests on under its own login
	}
	return p, nil
}

// CheckKey says which variable to set, unless the server is one that may need no key.
func (p *Provider) CheckKey() error {
	if p.key == "" && (p.BaseURL == p.baseURL || p.base.Hostname() == ollamaCloud) {
		return fmt.Errorf("--backend %s needs a key in %s", p.Backend, p.keyVariable)
	}
	return nil
}

// FormerModel returns the backend's earlier default, unless the user named a model.
func (p *Provider) FormerModel() string {
	if p.chosen.Model != "" {
		return ""
	}
	return p.formerModel
}

// TakesAnyTranscript reports whether the user named no model for recordings.
func (p *Provider) TakesAnyTranscript() bool { return p.chosen.TranscriptionModel == "" }

// BoundsLists reports whether a schema may have a maxItems of some hundreds.
func (p *Provider) BoundsLists() bool { return p.boundsLists }

// Key returns the secret that no text may carry, or "".
func (p *Provider) Key() string { return p.key }

// Complete asks the model. A reply that comes with an error still says what it cost.
func (p *Provider) Complete(ctx context.Context, request Request) (Reply, error) {
	reply, err := p.ask(ctx, p, request)
	if err == nil && reply.Text == "" && !reply.Truncated {
		err = errNoReply
	}
	return reply, p.explain(err, "--model", p.Model)
}

// Transcribe takes a recording that Accept returned.
func (p *Provider) Transcribe(ctx context.Context, recording Media) (Reply, error) {
	reply, err := p.transcribe(ctx, p, recording)
	return reply, p.explain(err, "--transcription-model", p.TranscriptionModel)
}

type object = map[string]any

func bearer(key string) map[string]string {
	if key == "" {
		return nil
	}
	return map[string]string{"Authorization": "Bearer " + key}
}

func (p *Provider) postJSON(ctx context.Context, path string, request object, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return p.post(ctx, path, "application/json", body, response)
}

func (p *Provider) post(ctx context.Context, path, contentType string, body []byte, response any) error {
	headers := map[string]string{"Content-Type": contentType, "Accept": "application/json"}
	maps.Copy(headers, p.headers(p.key))
	data, err := p.Policy.Send(ctx, http.MethodPost, p.base.JoinPath(path), headers, body)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, response); err != nil {
		return fmt.Errorf("the response is not one of %s's API; check --base-url: %w", p.Backend, err)
	}
	return nil
}
