package provider_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

const key = "key-that-must-not-leak"

func connect(t *testing.T, backend string, handler http.HandlerFunc) *provider.Provider {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	policy := remote.Policy{Timeout: time.Minute, FirstPause: time.Millisecond}
	p, err := provider.New(provider.Config{Backend: backend, Model: "m", BaseURL: server.URL + "/base/", Policy: policy}, func(string) string { return key })
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func answer(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, code) }
}

// These are the requests that each maker's own Go client makes of the same input.
func TestRequestShapes(t *testing.T) {
	for backend, want := range map[string]struct{ path, headers, body string }{
		"openai": {"/base/chat/completions", "Bearer " + key + "|||", `{
			"model": "m", "max_completion_tokens": 20,
			"messages": [{"role": "system", "content": "S"}, {"role": "user", "content": [
				{"type": "image_url", "image_url": {"url": "data:image/png;base64,cG5n"}}, {"type": "text", "text": "T"}]}],
			"response_format": {"type": "json_schema", "json_schema": {"name": "reply", "strict": true, "schema": {"type": "object"}}}}`},
		"anthropic": {"/base/v1/messages", "|" + key + "|2023-06-01|", `{
			"model": "m", "max_tokens": 20, "system": [{"type": "text", "text": "S"}],
			"messages": [{"role": "user", "content": [
				{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "cG5n"}}, {"type": "text", "text": "T"}]}],
			"output_config": {"format": {"type": "json_schema", "schema": {"type": "object"}}}}`},
		"gemini": {"/base/v1beta/models/m:generateContent", "|||" + key, `{
			"systemInstruction": {"role": "user", "parts": [{"text": "S"}]},
			"contents": [{"role": "user", "parts": [{"inlineData": {"mimeType": "image/png", "data": "cG5n"}}, {"text": "T"}]}],
			"generationConfig": {"maxOutputTokens": 20, "responseMimeType": "application/json", "responseJsonSchema": {"type": "object"}}}`},
		"ollama": {"/base/api/chat", "|||", `{
			"model": "m", "stream": false, "truncate": false, "format": {"type": "object"}, "options": {"num_ctx": 30, "num_predict": 20},
			"messages": [{"role": "system", "content": "S"}, {"role": "user", "content": "T", "images": ["cG5n"]}]}`},
	} {
		var path, headers string
		var body, wantBody any
		p := connect(t, backend, func(_ http.ResponseWriter, r *http.Request) {
			path, _ = r.URL.Path, json.NewDecoder(r.Body).Decode(&body)
			headers = strings.Join([]string{r.Header.Get("Authorization"), r.Header.Get("X-Api-Key"), r.Header.Get("Anthropic-Version"), r.Header.Get("X-Goog-Api-Key")}, "|")
		})
		_, _ = p.Complete(t.Context(), provider.Request{
			System: "S", Text: "T", Media: provider.Media{Type: "image/png", Data: []byte("png")}, Schema: map[string]any{"type": "object"}, MaxInput: 10, MaxOutput: 20,
		})
		if err := json.Unmarshal([]byte(want.body), &wantBody); err != nil || path != want.path || headers != want.headers || !reflect.DeepEqual(body, wantBody) {
			t.Errorf("%s sent to %s, with %s: %v", backend, path, headers, body)
		}
	}
}

func TestTranscriptionForm(t *testing.T) {
	p := connect(t, "openai", func(w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile("file"); err == nil {
			data, _ := io.ReadAll(file)
			_, _ = fmt.Fprintf(w, `{"text": "%s %s %s %s"}`, r.FormValue("model"), header.Filename, header.Header.Get("Content-Type"), data)
		}
	})
	reply, err := p.Transcribe(t.Context(), provider.Media{Type: "audio/wav", Extension: ".wav", Data: []byte("sound")})
	if reply.Text != "gpt-transcribe recording.wav audio/wav sound" {
		t.Errorf("%q, %v", reply.Text, err)
	}
}

func TestErrorsNameTheirCause(t *testing.T) {
	const advice = `no model "m", pass --model`
	for _, test := range []struct {
		backend    string
		code       int
		body, want string
	}{
		{"openai", 200, `{"choices": [{"message": {"content": null, "refusal": "Not with ` + key + `"}}]}`, "the model refused: Not with [key]"},
		{"openai", 200, `{"choices": [{"message": {"content": "{"}, "finish_reason": "content_filter"}]}`, "refused: the reply was blocked by a content filter"},
		{"anthropic", 200, `{"content": [], "stop_reason": "refusal", "stop_details": null}`, "the model refused"},
		{"anthropic", 200, `{"content": [], "stop_reason": "refusal", "stop_details": {"explanation": "Policy"}}`, "the model refused: Policy"},
		{"gemini", 200, `{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}`, "refused: the prompt was blocked for PROHIBITED_CONTENT"},
		{"gemini", 200, `{"candidates": [{"finishReason": "SAFETY"}]}`, "refused: the reply was blocked for SAFETY"},
		{"gemini", 200, `{"candidates": [{"finishReason": "OTHER"}]}`, "stopped for the reason OTHER"},
		{"ollama", 200, `{"error": "out of memory"}`, "out of memory"},
		{"openai", 403, `{"error": {"message": "No access", "code": "model_not_found"}}`, advice},
		{"anthropic", 404, `{"type": "error", "error": {"type": "not_found_error", "message": "model: m"}}`, advice},
		{"gemini", 404, `{"error": {"code": 404, "message": "models/m is not found"}}`, advice},
		{"ollama", 404, `{"error": "model 'm' not found"}`, advice + " with one that `ollama list` lists"},
		{"gemini", 400, `{"error": {"message": "API key not valid", "details": [{"reason": "API_KEY_INVALID"}]}}`, "not valid; check GOOGLE_API_KEY"},
		{"gemini", 429, `{"error": {"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "3600s"}]}}`, "asks for a pause of 1h0m0s"},
	} {
		_, err := connect(t, test.backend, answer(test.code, test.body)).Complete(t.Context(), provider.Request{})
		_, refusal := errors.AsType[provider.Refusal](err)
		if err == nil || !strings.Contains(err.Error(), test.want) || refusal != strings.Contains(test.want, "refused") {
			t.Errorf("%s, %s: %v", test.backend, test.body, err)
		}
	}
}

func TestDelayInTheBodyIsWaitedFor(t *testing.T) {
	const delay = 300 * time.Millisecond
	var first time.Time
	p := connect(t, "gemini", func(w http.ResponseWriter, r *http.Request) {
		if first.IsZero() {
			first = time.Now()
		}
		if time.Since(first) < delay {
			answer(429, `{"error": {"details": [{"violations": []}, {"retryDelay": "0.3s"}]}}`)(w, r)
			return
		}
		answer(200, `{"candidates": [{"content": {"parts": [{"text": "thought", "thought": true}, {"text": "{}"}]}}]}`)(w, r)
	})
	if reply, err := p.Complete(t.Context(), provider.Request{}); reply.Text != "{}" {
		t.Errorf("%q, %v", reply.Text, err)
	}
}

func TestImagePastTheLimitOfPixels(t *testing.T) {
	anthropic, openai := connect(t, "anthropic", nil), connect(t, "openai", nil)
	for extension, encode := range map[string]func(io.Writer, image.Image) error{
		".png": png.Encode,
		".jpg": func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) },
		".gif": func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) },
		".webp": func(w io.Writer, m image.Image) error { // only the header of a lossless one
			size := uint32(m.Bounds().Dx()-1) | uint32(m.Bounds().Dy()-1)<<14
			_, err := w.Write(append([]byte("RIFF\x12\x00\x00\x00WEBPVP8L\x05\x00\x00\x00\x2f"), byte(size), byte(size>>8), byte(size>>16), byte(size>>24), 0))
			return err
		},
	} {
		for _, height := range []int{8000, 8001} {
			var data bytes.Buffer
			if err := encode(&data, image.NewGray(image.Rect(0, 0, 1, height))); err != nil {
				t.Fatal(err)
			}
			_, strict := anthropic.Accept(extension, data.Bytes())
			_, lenient := openai.Accept(extension, data.Bytes())
			if (strict != nil) != (height > 8000) || lenient != nil {
				t.Errorf("%s, %d high: %v and %v", extension, height, strict, lenient)
			}
		}
	}
}
