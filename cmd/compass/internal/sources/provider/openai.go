package provider

import (
	"bytes"
	"context"
	"encoding/base64"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

type openAI struct {
	*Provider
	chat  openai.ChatCompletionService
	audio openai.AudioTranscriptionService
}

func connectOpenAI(_ context.Context, p *Provider) (completer, error) {
	options := []option.RequestOption{option.WithBaseURL(p.BaseURL), option.WithHTTPClient(p.Policy.Client()), option.WithMaxRetries(0)}
	if p.key != "" {
		options = append(options, option.WithAPIKey(p.key))
	}
	return &openAI{p, openai.NewChatCompletionService(options...), openai.NewAudioTranscriptionService(options...)}, nil
}

func (o *openAI) complete(ctx context.Context, r Request) (Reply, error) {
	user := openai.UserMessage(r.Text)
	if r.Media.Data != nil {
		image := openai.ChatCompletionContentPartImageImageURLParam{URL: "data:" + r.Media.Type + ";base64," + base64.StdEncoding.EncodeToString(r.Media.Data)}
		user = openai.UserMessage([]openai.ChatCompletionContentPartUnionParam{openai.ImageContentPart(image), openai.TextContentPart(r.Text)})
	}
	response, err := o.chat.New(ctx, openai.ChatCompletionNewParams{
		Model: o.Model, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(r.System), user},
		MaxCompletionTokens: openai.Int(int64(r.MaxOutput)),
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "reply", Strict: openai.Bool(true), Schema: r.Schema},
		}},
	})
	if err != nil {
		return Reply{}, err
	}
	if response == nil || len(response.Choices) == 0 {
		return Reply{}, errNoReply
	}
	choice := response.Choices[0]
	return Reply{choice.Message.Content, choice.FinishReason == "length", int(response.Usage.PromptTokens), int(response.Usage.CompletionTokens)}, nil
}

func (o *openAI) transcribe(ctx context.Context, recording Media) (Reply, error) {
	response, err := o.audio.New(ctx, openai.AudioTranscriptionNewParams{
		Model: o.TranscriptionModel, File: openai.File(bytes.NewReader(recording.Data), "recording"+recording.Extension, recording.Type),
	})
	if err != nil {
		return Reply{}, err
	}
	if response == nil || !response.JSON.Text.Valid() {
		return Reply{}, errNoReply
	}
	return Reply{Text: response.Text, Input: int(response.Usage.InputTokens), Output: int(response.Usage.OutputTokens)}, nil
}
