package casetest

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/graphdoc"
)

// A WayToSave is how some editor stores a text. None may change the graph.
type WayToSave struct {
	Name string
	Save func(text string) string
}

// WaysToSave start with the one that every case is tried in.
var WaysToSave = []WayToSave{
	{"a BOM, CRLF and no final newline", func(text string) string { return "\ufeff" + withCRLF(strings.TrimSuffix(text, "\n")) }},
	{"CR alone", func(text string) string { return strings.ReplaceAll(text, "\n", "\r") }},
	{"UTF-16, little-endian", func(text string) string { return inUTF16(unicode.LittleEndian, withCRLF(text)) }},
	{"UTF-16, big-endian", func(text string) string { return inUTF16(unicode.BigEndian, text) }},
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func inUTF16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // it replaces, and never fails
	return encoded
}

// resave saves a case's files in another way, and compares the graphs.
func resave(p *Project, archive *txtar.Archive, diagnostics int) {
	want, way := p.Published()[graphdoc.GraphName], WaysToSave[0]
	for _, file := range archive.Files {
		if text := string(file.Data); utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") {
			p.Write(file.Name, way.Save(text))
		}
	}
	found := p.Update().Diagnostics
	if got := p.Published()[graphdoc.GraphName]; got != want || len(found) != diagnostics {
		p.t.Fatalf("with %s the diagnostics are %v\nextra:\n%smissing:\n%s", way.Name, found, linesOnlyIn(got, want), linesOnlyIn(want, got))
	}
	for _, file := range archive.Files {
		p.Write(file.Name, string(file.Data))
	}
	p.Update()
}
