package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// serveModel finds one concept in each of two sentences. The model "careless" invents its quotes.
func serveModel(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	body, passage, name, quote := string(data), 1, "Queue", "Orders wait"
	switch {
	case r.Header.Get("Authorization") == "Bearer revoked":
		http.Error(w, "no such key", http.StatusUnauthorized)
		return
	case strings.Contains(body, "Poison"):
		http.Error(w, "refused: "+r.Header.Get("Authorization"), http.StatusBadRequest)
		return
	case strings.Contains(body, `"model":"careless"`):
		quote = "Words that are not there"
	case strings.Contains(body, "Falcon"):
		name, quote = "Falcon", "Falcon will be cancelled"
		if strings.Contains(body, "Orders wait") {
			passage = 2
		}
	}
	reply := fmt.Sprintf(`{"groups":[],"links":[],"concepts":[{"passage":%d,"quote":%q,"name":%q,"kind":"term","description":%[2]q}]}`, passage, quote, name)
	_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"prompt_tokens":70,"completion_tokens":30}}`, reply)
}

// TestExtractScripts runs testdata/extract, with $MODEL as the address of a local model, and a local Drive.
func TestExtractScripts(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /chat/completions", serveModel)
	for route, body := range map[string]string{
		"POST /token":           `{"access_token": "token", "token_type": "Bearer", "expires_in": 3600}`,
		"GET /files/doc":        `{"name": "Plan", "mimeType": "application/vnd.google-apps.document", "version": "7"}`,
		"GET /files/old":        `{"name": "Plan", "mimeType": "application/vnd.google-apps.document", "version": "7", "trashed": true}`,
		"GET /files/doc/export": "# Roadmap\n\nFalcon will be cancelled in March.\n",
	} {
		routes.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, body)
		})
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/extract",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			// With a file of credentials named, Google's library looks nowhere else.
			credentials := filepath.Join(env.WorkDir, "credentials.json")
			env.Setenv("GOOGLE_APPLICATION_CREDENTIALS", credentials)
			env.Setenv("COMPASS_DRIVE_URL", server.URL)
			env.Setenv("MODEL", server.URL)
			return os.WriteFile(credentials, fmt.Appendf(nil, `{"type": "authorized_user", "refresh_token": "refresh", "token_uri": "%s/token"}`, server.URL), 0o600)
		},
	})
}
