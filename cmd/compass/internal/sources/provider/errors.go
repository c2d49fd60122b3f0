package provider

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

var errNoReply = errors.New("the response holds no reply")

// A Refusal says that the model, or a filter around it, would not answer about this content.
type Refusal struct{ Reason string }

const noReason = "it gave no reason"

func (r Refusal) Error() string { return "the model refused: " + r.Reason }

// A KeyError says that the server does not accept the key, and so will answer no request.
type KeyError struct{ error }

// explain makes an error fit to show. flag is the one that chose the model.
func (p *Provider) explain(err error, flag, model string) error {
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[Refusal](err); ok {
		return Refusal{remote.Redact(refusal.Reason, p.key)}
	}
	explained := remote.Explain(err, p.key)
	status, ok := errors.AsType[*remote.StatusError](err)
	if ok && (status.Code == http.StatusUnauthorized || strings.Contains(string(status.Body), "API_KEY_INVALID")) { // Gemini's is a 400
		return KeyError{fmt.Errorf("%s; check %s", explained.Error(), p.keyVariable)}
	}
	if !ok || !isUnknownModel(status) {
		return explained
	}
	advice := fmt.Sprintf("if the server has no model %q, pass %s with one that %s lists", model, flag, p.catalog)
	if p.baseURL != "" && p.BaseURL != p.baseURL {
		advice = fmt.Sprintf("if the server has no model %q, pass %s with one that it has, or else check --base-url", model, flag)
	}
	return fmt.Errorf("%s; %s", explained.Error(), advice) // not wrapped, since the next request will fail too
}

// isUnknownModel knows the makers' 404, and the 400 or 403 with which some servers say the same.
func isUnknownModel(status *remote.StatusError) bool {
	body := strings.ToLower(string(status.Body))
	return status.Code == http.StatusNotFound || status.Code == http.StatusGone ||
		strings.Contains(body, "model_not_found") || strings.Contains(body, "invalid model")
}
