// Package extract turns a file's bytes into facts, at most once for each content.
//
// Facts are always handed on as the cache would give them back, so that they
// hold no source buffer and a warm build sees exactly what a cold one does.
package extract

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/memory"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/tree/parse"
)

// Key names the facts of a file's content in its language.
func Key(language *lang.Language, file *detect.File) fingerprint.Key {
	return describe(fingerprint.For("facts").Digest("content", file.Digest).Int("origin", int64(file.Origin)), language).Key()
}

// Versions changes whenever Key may, for a file that a scan finds unchanged.
// associations are the options that choose some files' languages.
func Versions(languages []*lang.Language, associations []string) fingerprint.Key {
	recipe := fingerprint.For("extractors").Text("associations", fmt.Sprintf("%q", associations))
	for _, language := range languages {
		describe(recipe, language)
	}
	return recipe.Key()
}

func describe(recipe *fingerprint.Recipe, language *lang.Language) *fingerprint.Recipe {
	return recipe.Text("dialect", language.Dialect).Text("extractor", language.Version).Int("encoding", facts.Version).Int("text", parse.Version)
}

// A Cache gives one run the facts of contents. It keeps none in memory, since those of
// a large tree would not fit. It is safe for concurrent use.
type Cache struct {
	Store *store.Store
	met   sync.Map // of fingerprint.Key to *entry
	count atomic.Int64

	room     *semaphore.Weighted // nil admits every parse at once
	capacity int64
}

type entry struct {
	once        sync.Once
	diagnostics []facts.Diagnostic
	err         error
}

// bytesPerByte is the memory that parsing may take for a byte of source. Ordinary code
// takes a fifth of that; a table of one-digit literals takes it all.
const bytesPerByte = 128

// Admit has parses wait until they fit into so many bytes together. One that is too large runs alone.
func (c *Cache) Admit(bytes int64) { c.room, c.capacity = semaphore.NewWeighted(bytes), bytes }

// Parsed counts the files that had to be parsed.
func (c *Cache) Parsed() int { return int(c.count.Load()) }

// Ensure stores the facts of a file's data, whose Key is given, unless they are stored. It returns
// their diagnostics, and whether this call parsed it.
func (c *Cache) Ensure(ctx context.Context, key fingerprint.Key, language *lang.Language, file *detect.File, data []byte) (_ []facts.Diagnostic, parsed bool, _ error) {
	met, _ := c.met.LoadOrStore(key, new(entry))
	e := met.(*entry)
	e.once.Do(func() {
		var encoded []byte
		var found bool
		var f *facts.File
		if encoded, found, e.err = c.Store.Lookup(key); found {
			f, e.err = facts.Decode(encoded)
		} else if e.err == nil {
			f, e.err = c.extract(ctx, key, language, file, data)
			parsed = e.err == nil
		}
		if e.err == nil {
			for _, d := range f.Diagnostics { // their texts share memory with all the others
				e.diagnostics = append(e.diagnostics, facts.Diagnostic{Line: d.Line, Message: strings.Clone(d.Message)})
			}
		}
	})
	return e.diagnostics, parsed, e.err
}

func (c *Cache) extract(ctx context.Context, key fingerprint.Key, language *lang.Language, file *detect.File, data []byte) (*facts.File, error) {
	text, err := parse.Text(data)
	if err != nil {
		return nil, err
	}
	if c.room != nil {
		need := min(int64(len(text))*bytesPerByte, c.capacity)
		if err := c.room.Acquire(ctx, need); err != nil {
			return nil, err
		}
		defer c.room.Release(need)
		if need > c.capacity/2 {
			defer memory.Release() // or the next parse would take as much beside it
		}
	}
	encoded, decoded := parse.Facts(language, file, text)
	c.Store.Set(key, encoded)
	c.count.Add(1)
	return decoded, nil
}

// Load decodes facts that this run or an earlier one has stored.
func (c *Cache) Load(key fingerprint.Key) (*facts.File, error) {
	encoded, err := c.Store.Get(fingerprint.Digest(key))
	if err != nil {
		return nil, err
	}
	return facts.Decode(encoded)
}
