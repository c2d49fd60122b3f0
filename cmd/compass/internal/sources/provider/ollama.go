package provider

import (
	"context"
	"encoding/json"

	"github.com/ollama/ollama/api"
)

// askOllama uses Ollama's own client, which is small, and signs the requests that go to its cloud.
func askOllama(ctx context.Context, p *Provider, r Request) (reply Reply, err error) {
	user := api.Message{Role: "user", Content: r.Text}
	if r.Media.Data != nil {
		user.Images = []api.ImageData{r.Media.Data}
	}
	schema, err := json.Marshal(r.Schema)
	if err != nil {
		return reply, err
	}
	err = api.NewClient(p.base, p.Policy.Client()).Chat(ctx, &api.ChatRequest{
		Model: p.Model, Messages: []api.Message{{Role: "system", Content: r.System}, user}, Format: schema,
		// By default Ollama cuts a prompt down to a small window, and says nothing.
		Stream: new(false), Truncate: new(false), Options: map[string]any{"num_ctx": r.MaxInput + r.MaxOutput, "num_predict": r.MaxOutput},
	}, func(response api.ChatResponse) error {
		reply = Reply{reply.Text + response.Message.Content, response.DoneReason == "length", response.PromptEvalCount, response.EvalCount}
		return nil
	})
	return reply, err
}
