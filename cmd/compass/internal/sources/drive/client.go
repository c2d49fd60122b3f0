package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

const (
	defaultURL = "https://www.googleapis.com/drive/v3"
	scope      = "https://www.googleapis.com/auth/drive.readonly"
	// maxExport is Drive's own limit, with a little to spare.
	maxExport = 11 << 20
	// loginAdvice is needed because a plain login with gcloud lacks the scope.
	loginAdvice = "log in with `gcloud auth application-default login --client-id-file=CLIENT.json " +
		"--scopes=https://www.googleapis.com/auth/cloud-platform," + scope + "`, as docs/layers.md describes"
)

// A client makes the two requests of the Drive API that Compass needs: files.get and files.export.
type client struct {
	base         *url.URL
	policy       remote.Policy
	tokens       oauth2.TokenSource
	quotaProject string
	secrets      []string // of the credentials
}

// connect uses the application default credentials.
func connect(ctx context.Context, options Options) (*client, error) {
	base, err := url.Parse(cmp.Or(options.BaseURL, defaultURL))
	if err != nil {
		return nil, err
	}
	policy := options.Policy
	policy.MaxBytes, policy.Transient = maxExport, func(e *remote.StatusError) bool {
		return hasReason(e, "userRateLimitExceeded") || hasReason(e, "rateLimitExceeded")
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, policy.Client())
	credentials, err := google.FindDefaultCredentials(ctx, scope)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", err, loginAdvice)
	}
	var account struct {
		QuotaProject string `json:"quota_project_id"`
		ClientSecret string `json:"client_secret"`
		RefreshToken string `json:"refresh_token"`
	}
	_ = json.Unmarshal(credentials.JSON, &account) // a machine's own account has no file
	c := &client{base: base, policy: policy, tokens: credentials.TokenSource, quotaProject: cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), account.QuotaProject)}
	c.secrets = []string{account.RefreshToken, account.ClientSecret}
	if _, err := c.tokens.Token(); err != nil {
		return nil, fmt.Errorf("the default credentials gave no token: %w; %s", remote.Explain(err, c.secrets...), loginAdvice)
	}
	return c, nil
}

func hasReason(err error, reason string) bool {
	var body struct {
		Error struct{ Errors []struct{ Reason string } }
	}
	refusal, refused := errors.AsType[*remote.StatusError](err)
	return refused && json.Unmarshal(refusal.Body, &body) == nil && len(body.Error.Errors) > 0 && body.Error.Errors[0].Reason == reason
}

// lacksScope knows both the older and the newer way in which Google says so.
func lacksScope(err error) bool {
	refusal, refused := errors.AsType[*remote.StatusError](err)
	return refused && (hasReason(err, "insufficientPermissions") || strings.Contains(string(refusal.Body), "ACCESS_TOKEN_SCOPE_INSUFFICIENT"))
}

// get asks for a file's path, which is empty or "export".
func (c *client) get(ctx context.Context, s shortcut, path string, query url.Values) ([]byte, error) {
	token, err := c.tokens.Token()
	if err != nil {
		return nil, err
	}
	headers := map[string]string{"Authorization": token.Type() + " " + token.AccessToken, "X-Goog-User-Project": c.quotaProject}
	if s.resourceKey != "" {
		headers["X-Goog-Drive-Resource-Keys"] = s.id + "/" + s.resourceKey
	}
	address := c.base.JoinPath("files", s.id, path)
	address.RawQuery = query.Encode()
	return c.policy.Send(ctx, http.MethodGet, address, headers, nil)
}

func (c *client) explain(err error, s shortcut) error {
	secrets := append([]string{s.resourceKey}, c.secrets...)
	if token, err := c.tokens.Token(); err == nil {
		secrets = append(secrets, token.AccessToken)
	}
	if lacksScope(err) {
		return fmt.Errorf("%w; the credentials lack the scope for Drive, so %s", remote.Explain(err, secrets...), loginAdvice)
	}
	return remote.Explain(err, secrets...)
}

// metadata is what files.get says of a file.
type metadata struct {
	Name, MimeType string
	// Version stands in for the head revision, which only a file with binary content has.
	Version int64 `json:",string"`
	Trashed bool
}

func (c *client) metadata(ctx context.Context, s shortcut) (file metadata, err error) {
	data, err := c.get(ctx, s, "", url.Values{"supportsAllDrives": {"true"}, "fields": {"name,mimeType,version,trashed"}})
	if err != nil {
		return file, c.explain(err, s)
	}
	if json.Unmarshal(data, &file) != nil || file.MimeType == "" {
		return file, errors.New("the server described no file")
	}
	return file, nil
}

func (c *client) export(ctx context.Context, s shortcut, mime string) ([]byte, error) {
	data, err := c.get(ctx, s, "export", url.Values{"alt": {"media"}, "mimeType": {mime}})
	if hasReason(err, "exportSizeLimitExceeded") || errors.Is(err, remote.ErrTooLarge) {
		return nil, skip{errors.New("it is past the 10 MB that Drive exports")}
	} else if err != nil {
		return nil, c.explain(err, s)
	}
	return data, nil
}
