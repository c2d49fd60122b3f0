// Package document turns documents into plain text, within limits, and spots the
// ones that look like secrets.
package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/compass-graph/compass/detect"
)

const (
	maxText     = 4 << 20
	maxUnzipped = 64 << 20
	maxPages    = 1000
)

// A LimitError reports a document that is too large, and not damaged.
type LimitError struct{ error }

var errTooMuchText = LimitError{fmt.Errorf("it has more than %d MiB of text", maxText>>20)}

// Extension returns that of a file, in lower case.
func Extension(file string) string { return strings.ToLower(path.Ext(file)) }

// IsPlain reports whether a file's text is the file itself, line for line.
func IsPlain(file string) bool {
	switch Extension(file) {
	case ".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt":
		return true
	}
	return false
}

// A Reader reads one document at a time. The zero value is ready, and must be closed.
type Reader struct {
	// CacheFolder, if set, keeps the compiled PDF engine.
	CacheFolder string
	pdf         *pdfEngine
}

// Text returns the text of a file, whose name says what it is.
func (r *Reader) Text(ctx context.Context, file string, data []byte) (text string, err error) {
	switch extension := Extension(file); {
	case IsPlain(file):
		if text = string(detect.Text(data)); strings.Contains(text, "\x00") {
			err = errors.New("it is not text")
		}
	case extension == ".html" || extension == ".htm":
		text = htmlText(bytes.NewReader(detect.Text(data)))
	case extension == ".pdf":
		text, err = r.pdfText(ctx, data)
	default:
		text, err = officeText(extension, data)
	}
	if err == nil && len(text) > maxText {
		err = errTooMuchText
	}
	return text, err
}
