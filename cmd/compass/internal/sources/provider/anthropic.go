package provider

import (
	"context"
	"encoding/base64"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

type claude struct {
	model    string
	messages anthropic.MessageService
}

func connectAnthropic(_ context.Context, p *Provider) (completer, error) {
	return &claude{p.Model, anthropic.NewMessageService(
		option.WithBaseURL(p.BaseURL), option.WithAPIKey(p.key), option.WithHTTPClient(p.Policy.Client()), option.WithMaxRetries(0),
		option.WithRequestTimeout(p.Policy.Longest()),
	)}, nil
}

func (c *claude) complete(ctx context.Context, r Request) (Reply, error) {
	var blocks []anthropic.ContentBlockParamUnion
	if r.Media.Data != nil {
		blocks = append(blocks, anthropic.NewImageBlockBase64(r.Media.Type, base64.StdEncoding.EncodeToString(r.Media.Data)))
	}
	message, err := c.messages.New(ctx, anthropic.MessageNewParams{
		Model: c.model, MaxTokens: int64(r.MaxOutput), System: []anthropic.TextBlockParam{{Text: r.System}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(append(blocks, anthropic.NewTextBlock(r.Text))...)},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: r.Schema}},
	})
	if err != nil {
		return Reply{}, err
	}
	if message == nil {
		return Reply{}, errNoReply
	}
	reply := Reply{
		Truncated: message.StopReason == anthropic.StopReasonMaxTokens || message.StopReason == anthropic.StopReasonModelContextWindowExceeded,
		Input:     int(message.Usage.InputTokens), Output: int(message.Usage.OutputTokens),
	}
	for _, block := range message.Content {
		reply.Text += block.Text
	}
	return reply, nil
}
