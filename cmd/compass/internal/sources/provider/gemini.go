package provider

import (
	"cmp"
	"context"
	"errors"

	"google.golang.org/genai"
)

type gemini struct {
	*Provider
	models *genai.Models
}

func connectGemini(ctx context.Context, p *Provider) (completer, error) {
	client, err := genai.NewClient(ctx, &genai.ClientConfig{
		Backend: genai.BackendGeminiAPI, APIKey: cmp.Or(p.key, "none"), // the SDK insists on one
		HTTPClient: p.Policy.Client(), HTTPOptions: genai.HTTPOptions{BaseURL: p.BaseURL, APIVersion: "v1beta"},
	})
	if err != nil {
		return nil, errors.New("the Gemini client could not be set up") // its errors print the key
	}
	return &gemini{p, client.Models}, nil
}

func (g *gemini) complete(ctx context.Context, r Request) (Reply, error) {
	return g.generate(ctx, g.Model, r.Text, r.Media, &genai.GenerateContentConfig{
		SystemInstruction: genai.NewContentFromText(r.System, genai.RoleUser), MaxOutputTokens: int32(r.MaxOutput),
		ResponseMIMEType: "application/json", ResponseJsonSchema: r.Schema,
	})
}

// transcribe asks the model itself, as Gemini has no endpoint for it.
func (g *gemini) transcribe(ctx context.Context, recording Media) (Reply, error) {
	return g.generate(ctx, g.TranscriptionModel, "Transcribe the speech in this recording, word for word. Reply with the transcript alone.", recording, nil)
}

func (g *gemini) generate(ctx context.Context, model, text string, media Media, config *genai.GenerateContentConfig) (Reply, error) {
	var parts []*genai.Part
	if media.Data != nil {
		parts = append(parts, genai.NewPartFromBytes(media.Data, media.Type))
	}
	content := genai.NewContentFromParts(append(parts, genai.NewPartFromText(text)), genai.RoleUser)
	response, err := g.models.GenerateContent(ctx, model, []*genai.Content{content}, config)
	if err != nil {
		return Reply{}, err
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return Reply{}, errNoReply
	}
	candidate := response.Candidates[0]
	reply := Reply{Truncated: candidate.FinishReason == genai.FinishReasonMaxTokens}
	for _, part := range cmp.Or(candidate.Content, new(genai.Content)).Parts {
		if part != nil && !part.Thought {
			reply.Text += part.Text
		}
	}
	if usage := response.UsageMetadata; usage != nil {
		reply.Input, reply.Output = int(usage.PromptTokenCount), int(usage.CandidatesTokenCount+usage.ThoughtsTokenCount)
	}
	return reply, nil
}
