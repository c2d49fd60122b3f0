package provider

import (
	"context"
	"fmt"
	"strings"
)

// askGemini uses generateContent.
func askGemini(ctx context.Context, p *Provider, r Request) (Reply, error) {
	return generate(ctx, p, p.Model, object{
		"contents":          []object{geminiContent(r.Text, r.Media)},
		"systemInstruction": geminiContent(r.System, Media{}),
		"generationConfig":  object{"maxOutputTokens": r.MaxOutput, "responseMimeType": "application/json", "responseJsonSchema": r.Schema},
	})
}

// transcribeWithGemini asks the model itself, as Gemini has no endpoint for it.
func transcribeWithGemini(ctx context.Context, p *Provider, recording Media) (Reply, error) {
	const task = "Transcribe the speech in this recording, word for word. Reply with the transcript alone."
	return generate(ctx, p, p.TranscriptionModel, object{"contents": []object{geminiContent(task, recording)}})
}

func geminiContent(text string, media Media) object {
	var parts []object
	if media.Data != nil {
		parts = append(parts, object{"inlineData": object{"mimeType": media.Type, "data": media.Data}}) // JSON has bytes in base64
	}
	return object{"role": "user", "parts": append(parts, object{"text": text})}
}

func generate(ctx context.Context, p *Provider, model string, request object) (Reply, error) {
	if !strings.HasPrefix(model, "models/") && !strings.HasPrefix(model, "tunedModels/") {
		model = "models/" + model
	}
	var response struct {
		Candidates []struct {
			FinishReason string
			Content      struct {
				Parts []struct {
					Text    string
					Thought bool
				}
			}
		}
		PromptFeedback struct{ BlockReason string }
		UsageMetadata  struct{ PromptTokenCount, CandidatesTokenCount, ThoughtsTokenCount int }
	}
	// Aliases such as gemini-flash-latest exist only in v1beta.
	if err := p.postJSON(ctx, "v1beta/"+model+":generateContent", request, &response); err != nil {
		return Reply{}, err
	}
	usage := response.UsageMetadata
	reply := Reply{Input: usage.PromptTokenCount, Output: usage.CandidatesTokenCount + usage.ThoughtsTokenCount}
	if reason := response.PromptFeedback.BlockReason; reason != "" {
		return reply, Refusal{"the prompt was blocked for " + reason}
	}
	if len(response.Candidates) == 0 {
		return reply, errNoReply
	}
	candidate := response.Candidates[0]
	for _, part := range candidate.Content.Parts {
		if !part.Thought {
			reply.Text += part.Text
		}
	}
	switch reason := candidate.FinishReason; reason {
	case "STOP", "":
	case "MAX_TOKENS":
		reply.Truncated = true
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "MODEL_ARMOR":
		return reply, Refusal{"the reply was blocked for " + reason}
	default:
		return reply, fmt.Errorf("the model stopped for the reason %s", reason)
	}
	return reply, nil
}

func geminiHeaders(key string) map[string]string { return map[string]string{"X-Goog-Api-Key": key} }
