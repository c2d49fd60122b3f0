package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// A printer writes lines, and keeps the first error for one check at the end.
type printer struct {
	to  io.Writer
	err error
}

// line prints one line. A control character in it, which can only have come from
// a user's path or text, is replaced so that it can't drive the terminal.
func (p *printer) line(format string, arguments ...any) {
	text := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, arguments...))
	if p.err == nil {
		_, p.err = io.WriteString(p.to, text+"\n")
	}
}

// json prints a value on one line.
func (p *printer) json(value any) {
	if p.err == nil {
		p.err = json.NewEncoder(p.to).Encode(value)
	}
}

// count puts a number before a noun that takes an "s" in the plural.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
