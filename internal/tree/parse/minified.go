package parse

import (
	"bytes"

	"github.com/compass-graph/compass/detect"
)

const (
	// longLine is beyond what people write, and below the 500 bytes at which some minifiers wrap.
	longLine = 300
	// minCrammed is how many functions and blocks the long lines of a bundle hold at least.
	minCrammed = 10
	// A bundle with so many may also hold long runs of short lines, such as embedded styles.
	manyCrammed = 500
)

// isMinified reports whether a file is a minifier's output, whose names mean nothing.
// By its shape it is one if most of its code stands on long lines that are crammed
// with functions. A long line of data, such as an icon or a table, is not enough.
func isMinified(file *detect.File, text []byte) bool {
	if file.Origin == detect.Minified {
		return true
	}
	if file.Origin == detect.HandWritten || len(file.Language.MinifiedEndings) == 0 {
		return false
	}
	var crammedBytes, otherBytes, crammed int
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		blocks := 0
		if len(line) >= longLine {
			blocks = bytes.Count(line, []byte("){")) + bytes.Count(line, []byte("=>")) - bytes.Count(line, []byte(" => "))
		}
		if blocks > 0 && !bytes.HasPrefix(line, []byte("//")) {
			crammedBytes, crammed = crammedBytes+len(line), crammed+blocks
		} else if len(line) < longLine && !isComment(line) {
			otherBytes += len(line)
		}
	}
	return crammed >= minCrammed && crammedBytes > 4*otherBytes || crammed >= manyCrammed && crammedBytes > otherBytes
}

// isComment recognises the lines of the licences that bundles keep.
func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("/*")) || bytes.HasPrefix(line, []byte("*"))
}
