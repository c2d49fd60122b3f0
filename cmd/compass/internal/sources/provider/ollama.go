package provider

import (
	"context"
	"encoding/json"

	"github.com/ollama/ollama/api"
)

type ollama struct {
	model  string
	client *api.Client
}

func connectOllama(_ context.Context, p *Provider) (completer, error) {
	return &ollama{p.Model, api.NewClient(p.base, p.Policy.Client())}, nil
}

func (o *ollama) complete(ctx context.Context, r Request) (reply Reply, err error) {
	user := api.Message{Role: "user", Content: r.Text}
	if r.Media.Data != nil {
		user.Images = []api.ImageData{r.Media.Data}
	}
	schema, err := json.Marshal(r.Schema)
	if err != nil {
		return reply, err
	}
	err = o.client.Chat(ctx, &api.ChatRequest{
		Model: o.model, Messages: []api.Message{{Role: "system", Content: r.System}, user}, Format: schema,
		// By default Ollama cuts a prompt down to a small window, and says nothing.
		Stream: new(false), Truncate: new(false), Options: map[string]any{"num_ctx": r.MaxInput + r.MaxOutput, "num_predict": r.MaxOutput},
	}, func(response api.ChatResponse) error {
		reply = Reply{reply.Text + response.Message.Content, response.DoneReason == "length", response.PromptEvalCount, response.EvalCount}
		return nil
	})
	return reply, err
}
