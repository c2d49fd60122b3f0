package provider

import (
	"cmp"
	"context"
	"encoding/base64"
)

// askAnthropic uses the Messages API.
func askAnthropic(ctx context.Context, p *Provider, r Request) (Reply, error) {
	var blocks []object
	if r.Media.Data != nil {
		source := object{"type": "base64", "media_type": r.Media.Type, "data": base64.StdEncoding.EncodeToString(r.Media.Data)}
		blocks = append(blocks, object{"type": "image", "source": source})
	}
	blocks = append(blocks, object{"type": "text", "text": r.Text})
	request := object{
		"model":         p.Model,
		"max_tokens":    r.MaxOutput,
		"system":        []object{{"type": "text", "text": r.System}},
		"messages":      []object{{"role": "user", "content": blocks}},
		"output_config": object{"format": object{"type": "json_schema", "schema": r.Schema}},
	}
	var response struct {
		Content     []struct{ Text string }      // a block of thinking has no text
		StopReason  string                       `json:"stop_reason"`
		StopDetails struct{ Explanation string } `json:"stop_details"`
		Usage       struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		}
	}
	if err := p.postJSON(ctx, "v1/messages", request, &response); err != nil {
		return Reply{}, err
	}
	reply := Reply{Input: response.Usage.Input, Output: response.Usage.Output}
	for _, block := range response.Content {
		reply.Text += block.Text
	}
	switch response.StopReason {
	case "max_tokens", "model_context_window_exceeded":
		reply.Truncated = true
	case "refusal":
		return reply, Refusal{cmp.Or(response.StopDetails.Explanation, noReason)}
	}
	return reply, nil
}

func anthropicHeaders(key string) map[string]string {
	return map[string]string{"X-Api-Key": key, "Anthropic-Version": "2023-06-01"}
}
