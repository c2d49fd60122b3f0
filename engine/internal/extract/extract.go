// Package extract turns a file's bytes into facts, at most once for each content.
//
// Facts are always handed on as the cache would give them back, so that they
// hold no source buffer and a warm build sees exactly what a cold one does.
package extract

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/charset"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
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

// textVersion changes whenever the same bytes give an extractor another text.
const textVersion = 2

func describe(recipe *fingerprint.Recipe, language *lang.Language) *fingerprint.Recipe {
	return recipe.Text("dialect", language.Dialect).Text("extractor", language.Version).Int("encoding", facts.Version).Int("text", textVersion)
}

// ErrBinary says that a file has a source's name, but is not text.
var ErrBinary = errors.New("binary file")

// isBinary lets a stray NUL pass, which a string literal may hold.
func isBinary(text []byte) bool {
	if bytes.IndexByte(text, 0) < 0 {
		return false
	}
	text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	odd := bytes.Count(text, []byte{0}) + bytes.Count(text, []byte("\uFFFD"))
	return odd > 1+len(text)/100
}

// A Cache holds the facts that one build has met. It is safe for concurrent use.
type Cache struct {
	Store *store.Store
	met   sync.Map // of fingerprint.Key to *entry
	count atomic.Int64
}

type entry struct {
	once  sync.Once
	facts *facts.File
	err   error
}

func (c *Cache) entry(key fingerprint.Key) *entry {
	e, _ := c.met.LoadOrStore(key, new(entry))
	return e.(*entry)
}

// Parsed counts the files that had to be parsed.
func (c *Cache) Parsed() int { return int(c.count.Load()) }

// Facts returns the facts of a file's data, whose Key is given, and whether this call parsed it.
func (c *Cache) Facts(key fingerprint.Key, language *lang.Language, file *detect.File, data []byte) (_ *facts.File, parsed bool, _ error) {
	e := c.entry(key)
	e.once.Do(func() {
		encoded, found, err := c.Store.Lookup(key)
		if e.err = err; err != nil {
			return
		}
		if found {
			e.facts, e.err = facts.Decode(encoded)
			return
		}
		text := charset.Decode(data)
		if isBinary(text) {
			e.err = ErrBinary
			return
		}
		encoded, e.facts = parse(language, file, text)
		c.Store.Set(key, encoded)
		c.count.Add(1)
		parsed = true
	})
	return e.facts, parsed, e.err
}

// Load returns facts that this build or an earlier one has stored.
func (c *Cache) Load(key fingerprint.Key) (*facts.File, error) {
	e := c.entry(key)
	e.once.Do(func() {
		var encoded []byte
		if encoded, e.err = c.Store.Get(fingerprint.Digest(key)); e.err == nil {
			e.facts, e.err = facts.Decode(encoded)
		}
	})
	return e.facts, e.err
}

// parse confines a bug in an extractor to the file that shows it.
func parse(language *lang.Language, file *detect.File, text []byte) (encoded []byte, decoded *facts.File) {
	defer func() {
		if fault := recover(); fault != nil {
			empty := facts.NewBuilder()
			empty.Report(0, fmt.Sprintf("not parsed, because of a bug in Compass: %v", fault))
			encoded, decoded = roundTrip(empty.Finish())
		}
	}()
	return roundTrip(read(language, file, text))
}

// read takes text from charset.Decode, which may not be valid UTF-8.
func read(language *lang.Language, file *detect.File, text []byte) (found *facts.File) {
	// Several grammars need the last line ended, and no graph may depend on it.
	if len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	switch {
	case isMinified(file, text):
		found = facts.NewBuilder().Finish()
		found.Generated, found.Lines = true, bytes.Count(text, []byte("\n"))
	case utf8.Valid(text):
		found = language.Extract(text)
	default:
		found = readUndeclared(language, text)
	}
	if file.Origin != detect.Unstated {
		found.Generated = file.Origin != detect.HandWritten
	}
	return found
}

func roundTrip(f *facts.File) ([]byte, *facts.File) {
	encoded := f.Encode()
	decoded, err := facts.Decode(encoded)
	if err != nil {
		panic(err)
	}
	return encoded, decoded
}
