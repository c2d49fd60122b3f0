package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/compass-graph/compass/internal/base/human"
)

// A printer writes lines, and keeps the first error for one check at the end.
type printer struct {
	to  io.Writer
	err error
}

// line prints one line. A control character in it, which can only have come from
// a user's path or text, is replaced so that it can't drive the terminal.
func (p *printer) line(format string, arguments ...any) {
	text := human.Terminal(fmt.Sprintf(format, arguments...))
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
