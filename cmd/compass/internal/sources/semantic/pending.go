package semantic

import (
	"encoding/json"
	"fmt"
	"sync"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// pending keeps each answer as it arrives, apart from the layer, so that a run
// which fails or is killed has not paid in vain. It is safe for concurrent use.
type pending struct {
	root, profile string
	answers       sync.Map
}

// An answer has one of its fields set.
type answer struct {
	Facts *facts `json:"facts,omitempty"`
	// Split says that the reply to the whole passage was cut off.
	Split      bool   `json:"split,omitempty"`
	Transcript string `json:"transcript,omitempty"`
	// Refused says why a transcript is not kept.
	Refused string `json:"refused,omitempty"`
	Same    bool   `json:"same,omitempty"`
}

const maxAnswer = 16 << 20

func (p *pending) path(key string) string {
	return layer.PendingFolder(Name) + "/" + p.profile + "-" + key + ".json"
}

// get takes a damaged answer for none.
func (p *pending) get(key string) (a answer, found bool) {
	if known, ok := p.answers.Load(key); ok {
		return known.(answer), true
	}
	content, err := disk.ReadInside(p.root, p.path(key), maxAnswer)
	if err != nil || json.Unmarshal(content.Data, &a) != nil {
		return answer{}, false
	}
	p.answers.Store(key, a)
	return a, true
}

func (p *pending) forget(keys []string) error {
	paths := make([]string, len(keys))
	for i, key := range keys {
		paths[i] = p.path(key)
	}
	return layer.RemoveFiles(p.root, paths...)
}

// errNotKept ends a run even if it may be partial, since all that follows would be paid for in vain.
type errNotKept struct{ error }

func (p *pending) put(answers map[string]answer) error {
	files := map[string][]byte{layer.PendingFolder(Name) + "/.gitignore": []byte("*\n")}
	for key, a := range answers {
		p.answers.Store(key, a)
		files[p.path(key)], _ = json.Marshal(a) // it has only strings and numbers
	}
	if err := layer.WriteFiles(p.root, files); err != nil {
		return errNotKept{fmt.Errorf("a reply could not be kept: %w", err)}
	}
	return nil
}
