package provider

import (
	"context"
	"errors"
)

// ollamaCloud is the only Ollama that takes a key. One on the user's machine or network is sent none.
const ollamaCloud = "ollama.com"

// askOllama uses Ollama's own API, since the one that imitates OpenAI's can't set the size of the context.
func askOllama(ctx context.Context, p *Provider, r Request) (Reply, error) {
	user := object{"role": "user", "content": r.Text}
	if r.Media.Data != nil {
		user["images"] = [][]byte{r.Media.Data} // JSON has bytes in base64
	}
	request := object{
		"model":    p.Model,
		"messages": []object{{"role": "system", "content": r.System}, user},
		"format":   r.Schema,
		"stream":   false,
		// By default Ollama cuts a prompt down to a small window, and says nothing.
		"truncate": false,
		"options":  object{"num_ctx": r.MaxInput + r.MaxOutput, "num_predict": r.MaxOutput},
	}
	var response struct {
		Error      string
		Message    struct{ Content string }
		DoneReason string `json:"done_reason"`
		Input      int    `json:"prompt_eval_count"`
		Output     int    `json:"eval_count"`
	}
	if err := p.postJSON(ctx, "api/chat", request, &response); err != nil {
		return Reply{}, err
	}
	if response.Error != "" {
		return Reply{}, errors.New(response.Error)
	}
	return Reply{response.Message.Content, response.DoneReason == "length", response.Input, response.Output}, nil
}
