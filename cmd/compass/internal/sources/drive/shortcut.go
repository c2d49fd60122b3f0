package drive

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// A shortcut gives only an ID and a key. No address in it is ever visited.
type shortcut struct{ id, resourceKey string }

var (
	idInPath = lazy.Regexp(`/d/([\w-]+)`)
	wellMade = lazy.Regexp(`^[\w-]{1,200}$`)
)

// parseShortcut reads those of Drive for desktop, and the older ones that have a URL.
func parseShortcut(data []byte) (shortcut, error) {
	var file struct {
		ID          string `json:"doc_id"`
		ResourceID  string `json:"resource_id"`
		ResourceKey string `json:"resource_key"`
		URL         string `json:"url"`
	}
	if json.Unmarshal(detect.Text(data), &file) != nil {
		return shortcut{}, errors.New("it is no shortcut: its text is not a JSON object")
	}
	_, typed, _ := strings.Cut(file.ResourceID, ":")
	s := shortcut{cmp.Or(file.ID, typed), file.ResourceKey}
	if address, err := url.Parse(file.URL); err == nil {
		if match := idInPath().FindStringSubmatch(address.Path); match != nil {
			s.id = cmp.Or(s.id, match[1])
		}
		s = shortcut{cmp.Or(s.id, address.Query().Get("id")), cmp.Or(s.resourceKey, address.Query().Get("resourcekey"))}
	}
	if !wellMade().MatchString(s.id) || s.resourceKey != "" && !wellMade().MatchString(s.resourceKey) {
		return shortcut{}, errors.New("it is no shortcut: it names no document")
	}
	return s, nil
}
