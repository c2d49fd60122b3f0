// Package remote gives every source one HTTP client, which bounds each attempt in time
// and size, tries again with backoff, and follows no redirect.
package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/compass-graph/compass/internal/graph/layer"
)

const (
	attempts = 5
	// A server that asks for a longer pause has run out of quota, and is not waited for.
	maxPause = 2 * time.Minute
)

// ErrTooLarge reports a response past Policy.MaxBytes.
var ErrTooLarge = errors.New("the response is too large")

// A Policy is an http.RoundTripper. It returns a *StatusError for any status but 2xx.
type Policy struct {
	Timeout  time.Duration // of one attempt
	MaxBytes int64
	// Transient, if set, names further responses that are worth another attempt.
	Transient func(*StatusError) bool
	// FirstPause is by default a second.
	FirstPause time.Duration
}

// A StatusError is a refusal. Its Body may quote the request, secrets included.
type StatusError struct {
	Code int
	Body []byte
}

func (e *StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the server answered %d %s", e.Code, http.StatusText(e.Code)))
}

// Client returns a client that keeps to the policy.
func (p Policy) Client() *http.Client { return &http.Client{Transport: p} }

// Send makes a request, and returns the body of its response. It leaves out a header that has no value.
func (p Policy) Send(ctx context.Context, method string, address *url.URL, headers map[string]string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	for name, value := range headers {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	response, err := p.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }() // it is in memory
	return io.ReadAll(response.Body)
}

// RoundTrip returns a response whose body has been read.
func (p Policy) RoundTrip(request *http.Request) (*http.Response, error) {
	var body []byte
	if request.Body != nil {
		var err error
		if body, err = io.ReadAll(request.Body); errors.Join(err, request.Body.Close()) != nil {
			return nil, errors.New("the request could not be read")
		}
	}
	pauses := backoff.NewExponentialBackOff()
	if pauses.Multiplier, pauses.InitialInterval = 2, time.Second; p.FirstPause > 0 {
		pauses.InitialInterval = p.FirstPause
	}
	var last error
	response, err := backoff.Retry(request.Context(), func() (response *http.Response, _ error) {
		response, last = p.attempt(request, body)
		refusal, refused := errors.AsType[*StatusError](last)
		if errors.Is(last, ErrTooLarge) || refused && !p.isTransient(refusal) {
			return nil, backoff.Permanent(last)
		}
		if !refused {
			return response, last
		}
		if pause, asked := requestedPause(response.Header, refusal.Body, pauses.InitialInterval); pause > maxPause {
			last = fmt.Errorf("%w, and asks for a pause of %s", last, pause.Round(time.Second))
			return nil, backoff.Permanent(last)
		} else if asked {
			return nil, &backoff.RetryAfterError{Duration: pause}
		}
		return nil, last
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(attempts), backoff.WithMaxElapsedTime(0))
	if err != nil && request.Context().Err() == nil {
		err = last
	}
	return response, err
}

func (p Policy) isTransient(e *StatusError) bool {
	return e.Code == http.StatusTooManyRequests || e.Code == http.StatusRequestTimeout ||
		e.Code >= http.StatusInternalServerError && e.Code != http.StatusNotImplemented || p.Transient != nil && p.Transient(e)
}

func (p Policy) attempt(request *http.Request, body []byte) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(request.Context(), p.Timeout)
	defer cancel()
	request = request.Clone(ctx)
	if request.Body, request.GetBody = nil, nil; len(body) > 0 {
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	var data []byte
	response, err := http.DefaultTransport.RoundTrip(request)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(response.Body, p.MaxBytes+1))
		_ = response.Body.Close()
		response.Body = io.NopCloser(bytes.NewReader(data))
	}
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, fmt.Errorf("no whole answer within %s; see --api-timeout", p.Timeout)
	case err != nil:
		return nil, err
	case int64(len(data)) > p.MaxBytes:
		return nil, fmt.Errorf("%w: more than %d bytes", ErrTooLarge, p.MaxBytes)
	case response.StatusCode/100 != 2:
		return response, &StatusError{response.StatusCode, data}
	}
	return response, nil
}

// requestedPause reads Retry-After, which is a number of seconds or a date. Google's APIs
// put the delay in the body instead. They round it down, so a margin is added to it.
func requestedPause(header http.Header, body []byte, margin time.Duration) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(date)), true
	}
	var status struct {
		Error struct{ Details []struct{ RetryDelay string } }
	}
	_ = json.Unmarshal(body, &status) // any other body asks for no pause
	for _, detail := range status.Error.Details {
		if delay, err := time.ParseDuration(detail.RetryDelay); err == nil && delay >= 0 {
			return delay + margin, true
		}
	}
	return 0, false
}

// Explain makes an error fit to show: with the server's message, and without the URL or a secret.
func Explain(err error, secrets ...string) error {
	if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	text := err.Error()
	if refusal, ok := errors.AsType[*StatusError](err); ok && len(refusal.Body) > 0 {
		var body struct{ Error struct{ Message string } }
		if json.Unmarshal(refusal.Body, &body) != nil || body.Error.Message == "" {
			body.Error.Message = string(refusal.Body)
		}
		text += ": " + body.Error.Message
	}
	explained := errors.New(Redact(text, secrets...))
	if refusal, ok := errors.AsType[*StatusError](err); ok && slices.Contains([]int{400, 413, 415, 422}, refusal.Code) {
		return BadRequest{explained}
	}
	return explained
}

// Redact returns the start of a server's text, on one line and without the secrets.
func Redact(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, "[key]", url.QueryEscape(secret), "[key]").Replace(text)
		}
	}
	return layer.Summary(text)
}

// A BadRequest is what Explain makes of a refusal that says nothing of the next request.
type BadRequest struct{ error }

// ParseBase checks the address of a service. Its error does not repeat it.
func ParseBase(address string) (*url.URL, error) {
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" {
		return nil, errors.New("it must be an http or https URL, with no user, password or query")
	}
	return base, nil
}
