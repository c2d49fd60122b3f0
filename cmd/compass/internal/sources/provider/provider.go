// Package provider puts the makers' SDKs behind one interface. Each is given its
// address, key and HTTP client outright, so none looks for credentials by itself.
package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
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

// Media is an image or a recording.
type Media struct {
	Type      string // its MIME type
	Extension string
	Data      []byte
}

// A Reply is text, and what it cost.
type Reply struct {
	Text          string
	Truncated     bool
	Input, Output int
}

type completer interface {
	complete(context.Context, Request) (Reply, error)
}

type transcriber interface {
	transcribe(context.Context, Media) (Reply, error)
}

// A backend says what a maker offers.
type backend struct {
	model, baseURL, baseVariable string
	keyVariables                 []string
	images, recordings           []string // extensions
	maxRecording                 int
	boundsLists                  bool
	connect                      func(context.Context, *Provider) (completer, error)
}

// maxImage is under the strictest limit, Anthropic's 5 MB in base64.
const maxImage = 3_700_000

var backends = map[string]backend{
	"openai": {
		model: "gpt-5-mini", baseURL: "https://api.openai.com/v1", baseVariable: "OPENAI_BASE_URL", keyVariables: []string{"OPENAI_API_KEY"},
		images:     []string{".png", ".jpg", ".jpeg", ".webp", ".gif"},
		recordings: []string{".mp3", ".wav", ".m4a", ".ogg", ".flac", ".mp4", ".webm"}, maxRecording: 25_000_000, boundsLists: true, connect: connectOpenAI,
	},
	"anthropic": {
		model: "claude-haiku-4-5", baseURL: "https://api.anthropic.com", baseVariable: "ANTHROPIC_BASE_URL", keyVariables: []string{"ANTHROPIC_API_KEY"},
		images: []string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, connect: connectAnthropic,
	},
	"gemini": {
		model: "gemini-flash-latest", baseURL: "https://generativelanguage.googleapis.com", baseVariable: "GOOGLE_GEMINI_BASE_URL",
		keyVariables: []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"}, images: []string{".png", ".jpg", ".jpeg", ".webp"},
		recordings: []string{".mp3", ".wav", ".m4a", ".ogg", ".flac", ".mp4", ".mov", ".webm"}, maxRecording: 14_000_000, connect: connectGemini,
	},
	"ollama": {images: []string{".png", ".jpg", ".jpeg", ".webp"}, boundsLists: true, connect: connectOllama},
}

var mediaTypes = map[string]string{
	".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp", ".gif": "image/gif",
	".mp3": "audio/mp3", ".wav": "audio/wav", ".m4a": "audio/mp4", ".ogg": "audio/ogg", ".flac": "audio/flac",
	".mp4": "video/mp4", ".mov": "video/quicktime", ".webm": "video/webm",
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
	base *url.URL
	key  string
	sdk  completer
}

const maxResponse = 8 << 20

// New checks a choice. Any error is the user's to fix.
func New(config Config, getenv func(string) string) (*Provider, error) {
	b, known := backends[config.Backend]
	if !known {
		return nil, fmt.Errorf("--backend: %q is not openai, anthropic, gemini or ollama", config.Backend)
	}
	p := &Provider{Config: config, backend: b}
	p.Model, p.Policy.MaxBytes = cmp.Or(p.Model, b.model), maxResponse
	if p.Model == "" {
		return nil, errors.New("--model: name one that `ollama list` shows")
	}
	if p.TranscriptionModel == "" {
		p.TranscriptionModel = map[string]string{"openai": "whisper-1", "gemini": p.Model}[p.Backend]
	}
	for _, name := range b.keyVariables {
		p.key = cmp.Or(p.key, strings.TrimSpace(getenv(name))) // a file with CRLF leaves a CR
	}
	if p.BaseURL = cmp.Or(p.BaseURL, getenv(b.baseVariable), b.baseURL); p.BaseURL == "" {
		p.BaseURL = envconfig.Host().String()
	}
	var err error
	if p.base, err = remote.ParseBase(p.BaseURL); err != nil {
		return nil, fmt.Errorf("--base-url: %w", err)
	}
	return p, nil
}

// CheckKey says which variable to set, unless the server is one that may need no key.
func (p *Provider) CheckKey() error {
	if p.key == "" && p.BaseURL == p.baseURL {
		return fmt.Errorf("--backend %s needs a key in %s", p.Backend, p.keyVariables[len(p.keyVariables)-1])
	}
	return nil
}

// Connect prepares the SDK. It sends nothing.
func (p *Provider) Connect(ctx context.Context) (err error) {
	if p.sdk, err = p.connect(ctx, p); err != nil {
		return remote.Explain(err, p.key)
	}
	return nil
}

// BoundsLists reports whether a schema may have a maxItems of some hundreds.
func (p *Provider) BoundsLists() bool { return p.boundsLists }

// Key returns the secret that no text may carry, or "".
func (p *Provider) Key() string { return p.key }

// Accept returns a file as the backend takes it, or says why it doesn't.
func (p *Provider) Accept(extension string, data []byte) (Media, error) {
	limit := p.maxRecording
	if slices.Contains(p.images, extension) {
		limit = maxImage
	} else if !slices.Contains(p.recordings, extension) {
		return Media{}, fmt.Errorf("%s takes no %s file", p.Backend, extension)
	}
	if len(data) > limit {
		return Media{}, fmt.Errorf("it is larger than %d bytes", limit)
	}
	return Media{mediaTypes[extension], extension, data}, nil
}

// Complete asks the model.
func (p *Provider) Complete(ctx context.Context, request Request) (Reply, error) {
	return p.explain(p.sdk.complete(ctx, request))
}

// Transcribe takes a recording that Accept returned.
func (p *Provider) Transcribe(ctx context.Context, recording Media) (Reply, error) {
	return p.explain(p.sdk.(transcriber).transcribe(ctx, recording))
}

func (p *Provider) explain(reply Reply, err error) (Reply, error) {
	if err != nil {
		err = remote.Explain(err, p.key)
	}
	return reply, err
}

var errNoReply = errors.New("the response holds no reply")
