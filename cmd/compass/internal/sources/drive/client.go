package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/drive/v3"
	"google.golang.org/api/option"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

// maxExport is Drive's own limit, with a little to spare.
const maxExport = 11 << 20

type client struct {
	files        *drive.FilesService
	tokens       oauth2.TokenSource
	quotaProject string
	secrets      []string // of the credentials
}

// connect uses the application default credentials.
func connect(ctx context.Context, options Options) (*client, error) {
	policy := options.Policy
	policy.MaxBytes, policy.Transient = maxExport, func(e *remote.StatusError) bool {
		return hasReason(e, "userRateLimitExceeded") || hasReason(e, "rateLimitExceeded")
	}
	ctx = context.WithValue(ctx, oauth2.HTTPClient, policy.Client())
	credentials, err := google.FindDefaultCredentials(ctx, drive.DriveReadonlyScope)
	if err != nil {
		return nil, err
	}
	var account struct {
		QuotaProject string `json:"quota_project_id"`
		ClientSecret string `json:"client_secret"`
		RefreshToken string `json:"refresh_token"`
	}
	_ = json.Unmarshal(credentials.JSON, &account) // a machine's own account has no file
	c := &client{tokens: credentials.TokenSource, quotaProject: cmp.Or(os.Getenv("GOOGLE_CLOUD_QUOTA_PROJECT"), account.QuotaProject)}
	c.secrets = []string{account.RefreshToken, account.ClientSecret}
	if _, err := c.tokens.Token(); err != nil {
		return nil, fmt.Errorf("the default credentials gave no token: %w", remote.Explain(err, c.secrets...))
	}
	settings := []option.ClientOption{option.WithHTTPClient(oauth2.NewClient(ctx, c.tokens))}
	if options.BaseURL != "" {
		settings = append(settings, option.WithEndpoint(strings.TrimSuffix(options.BaseURL, "/")+"/"))
	}
	service, err := drive.NewService(ctx, settings...)
	if err == nil {
		c.files = service.Files
	}
	return c, err
}

func hasReason(err error, reason string) bool {
	var body struct {
		Error struct{ Errors []struct{ Reason string } }
	}
	refusal, refused := errors.AsType[*remote.StatusError](err)
	return refused && json.Unmarshal(refusal.Body, &body) == nil && len(body.Error.Errors) > 0 && body.Error.Errors[0].Reason == reason
}

func (c *client) setHeaders(header http.Header, s shortcut) {
	if s.resourceKey != "" {
		header.Set("X-Goog-Drive-Resource-Keys", s.id+"/"+s.resourceKey)
	}
	if c.quotaProject != "" {
		header.Set("X-Goog-User-Project", c.quotaProject)
	}
}

func (c *client) explain(err error, s shortcut) error {
	secrets := append([]string{s.resourceKey}, c.secrets...)
	if token, err := c.tokens.Token(); err == nil {
		secrets = append(secrets, token.AccessToken)
	}
	return remote.Explain(err, secrets...)
}

// metadata asks for the version, since only a file with binary content has a head revision.
func (c *client) metadata(ctx context.Context, s shortcut) (*drive.File, error) {
	call := c.files.Get(s.id).Context(ctx).SupportsAllDrives(true).Fields("name", "mimeType", "version", "trashed")
	c.setHeaders(call.Header(), s)
	file, err := call.Do()
	if err == nil && file == nil {
		err = errors.New("the server described no file")
	}
	if err != nil {
		return nil, c.explain(err, s)
	}
	return file, nil
}

func (c *client) export(ctx context.Context, s shortcut, mime string) ([]byte, error) {
	call := c.files.Export(s.id, mime).Context(ctx)
	c.setHeaders(call.Header(), s)
	response, err := call.Download()
	if hasReason(err, "exportSizeLimitExceeded") || errors.Is(err, remote.ErrTooLarge) {
		return nil, skip{errors.New("it is past the 10 MB that Drive exports")}
	} else if err != nil {
		return nil, c.explain(err, s)
	}
	defer func() { _ = response.Body.Close() }()
	return io.ReadAll(response.Body)
}
