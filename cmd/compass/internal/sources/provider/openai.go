package provider

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"mime/multipart"
	"net/textproto"
)

// askOpenAI uses Chat Completions, which other makers' servers speak too.
func askOpenAI(ctx context.Context, p *Provider, r Request) (Reply, error) {
	var content any = r.Text
	if r.Media.Data != nil {
		address := "data:" + r.Media.Type + ";base64," + base64.StdEncoding.EncodeToString(r.Media.Data)
		content = []object{{"type": "image_url", "image_url": object{"url": address}}, {"type": "text", "text": r.Text}}
	}
	request := object{
		"model":                 p.Model,
		"messages":              []object{{"role": "system", "content": r.System}, {"role": "user", "content": content}},
		"max_completion_tokens": r.MaxOutput,
		"response_format":       object{"type": "json_schema", "json_schema": object{"name": "reply", "strict": true, "schema": r.Schema}},
	}
	var response struct {
		Choices []struct {
			Message      struct{ Content, Refusal string }
			FinishReason string `json:"finish_reason"`
		}
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
		}
	}
	if err := p.postJSON(ctx, "chat/completions", request, &response); err != nil {
		return Reply{}, err
	}
	reply := Reply{Input: response.Usage.Input, Output: response.Usage.Output}
	if len(response.Choices) == 0 {
		return reply, errNoReply
	}
	choice := response.Choices[0]
	switch {
	case choice.Message.Refusal != "":
		return reply, Refusal{choice.Message.Refusal}
	case choice.FinishReason == "content_filter":
		return reply, Refusal{"the reply was blocked by a content filter"}
	}
	reply.Text, reply.Truncated = choice.Message.Content, choice.FinishReason == "length"
	return reply, nil
}

func transcribeWithOpenAI(ctx context.Context, p *Provider, recording Media) (Reply, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition("file", "recording"+recording.Extension)},
		"Content-Type":        {recording.Type},
	})
	if err == nil {
		_, err = file.Write(recording.Data)
	}
	if err := errors.Join(err, form.WriteField("model", p.TranscriptionModel), form.Close()); err != nil {
		return Reply{}, err
	}
	var response struct {
		Text  *string
		Usage struct {
			Input  int `json:"input_tokens"`
			Output int `json:"output_tokens"`
		}
	}
	if err := p.post(ctx, "audio/transcriptions", form.FormDataContentType(), body.Bytes(), &response); err != nil {
		return Reply{}, err
	}
	if response.Text == nil {
		return Reply{}, errNoReply
	}
	return Reply{Text: *response.Text, Input: response.Usage.Input, Output: response.Usage.Output}, nil
}
