package parse

// This file reads a source that is not UTF-8 and declares no encoding.
//
// In a comment or a string its bytes mean nothing to the graph. They matter in two places:
//
//   - In a name. If each became U+FFFD, größe and grüße would be one name, or would end at
//     "gr". So each byte is parsed as a letter of its own, and published as _F6 or the like.
//   - Before punctuation. In Shift-JIS, 能 is the byte 0x94 and then a backslash, which in C
//     would join the next line to a comment. In Latin-1 that backslash would be a real one.
//     So the file is parsed each way, and the way with the fewest syntax errors counts.
//
// Where either has an effect, a diagnostic says so.

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// firstStandIn starts 256 letters, of the Yi script, that every grammar takes in a name.
const firstStandIn = '\uA000'

func isStandIn(r rune) bool { return r >= firstStandIn && r < firstStandIn+256 }

// leadTests say which bytes start a character of two, in each family of encodings.
var leadTests = [...]func(byte) bool{
	func(b byte) bool { return b > 0x80 && b < 0xA0 || b >= 0xE0 }, // Shift-JIS
	func(b byte) bool { return b > 0x80 },                          // GBK and Big5
	func(byte) bool { return false },                               // those with one byte to a character
}

// trailPunctuation can be the second byte of a character.
const trailPunctuation = "@[\\]^`{|}~"

const undeclaredAdvice = "; save the file as UTF-8, or declare its encoding in a first-line comment such as \"coding: shift_jis\""

func readUndeclared(language *lang.Language, text []byte) *facts.File {
	var spellings [][]byte
	var best *facts.File
	ambiguous := false
	for _, isLead := range leadTests {
		spelled := withStandIns(text, isLead)
		if slices.ContainsFunc(spellings, func(other []byte) bool { return bytes.Equal(other, spelled) }) {
			continue
		}
		spellings = append(spellings, spelled)
		found := language.Extract(spelled)
		ambiguous = ambiguous || best != nil && outlineOf(best) != outlineOf(found)
		if best == nil || len(found.Diagnostics) < len(best.Diagnostics) {
			best = found
		}
	}
	// These come first, since they are the cause of any syntax error.
	if line, ok := best.FindName(func(name string) bool { return strings.ContainsFunc(name, isStandIn) }); ok {
		cause := facts.Diagnostic{Line: line, Message: "a name has bytes that are not UTF-8" + undeclaredAdvice}
		best.Diagnostics = slices.Insert(best.Diagnostics, 0, cause)
	} else if ambiguous {
		cause := facts.Diagnostic{
			Line:    firstDifference(spellings[0], spellings[1]),
			Message: "bytes that are not UTF-8 may join the punctuation after them, which changes the code's meaning" + undeclaredAdvice,
		}
		best.Diagnostics = slices.Insert(best.Diagnostics, 0, cause)
	}
	best.Respell(spellName, spellProse)
	return best
}

// outlineOf is enough of a file's facts to tell whether two ways to read it found the same code.
func outlineOf(f *facts.File) [3]int { return [...]int{len(f.Decls), len(f.Refs), len(f.Diagnostics)} }

// firstDifference returns the first line on which two texts differ.
func firstDifference(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}

// withStandIns replaces each byte that is not UTF-8, and the punctuation that isLead joins to one.
func withStandIns(text []byte, isLead func(byte) bool) []byte {
	spelled := make([]byte, 0, len(text)+len(text)/4)
	for line := range bytes.Lines(text) {
		if utf8.Valid(line) { // parts of a file are often in UTF-8
			spelled = append(spelled, line...)
			continue
		}
		isTrail := false
		for _, b := range line {
			if b >= utf8.RuneSelf || isTrail && strings.IndexByte(trailPunctuation, b) >= 0 {
				spelled = utf8.AppendRune(spelled, firstStandIn+rune(b))
			} else {
				spelled = append(spelled, b)
			}
			isTrail = !isTrail && isLead(b)
		}
	}
	return spelled
}

// spellName gives each stand-in a spelling that is as long as it was, and still fits in a name.
func spellName(name string) string {
	return respell(name, func(b rune, _ bool) string { return fmt.Sprintf("_%02X", b) })
}

// spellProse replaces each run of stand-ins by U+FFFD.
func spellProse(text string) string {
	return respell(text, func(_ rune, follows bool) string {
		if follows {
			return ""
		}
		return "\uFFFD"
	})
}

// respell calls spell with the byte of each stand-in, and with whether it follows another.
func respell(text string, spell func(b rune, follows bool) string) string {
	if !strings.ContainsFunc(text, isStandIn) {
		return text
	}
	var result strings.Builder
	follows := false
	for _, r := range text {
		if isStandIn(r) {
			result.WriteString(spell(r-firstStandIn, follows))
		} else {
			result.WriteRune(r)
		}
		follows = isStandIn(r)
	}
	return result.String()
}
