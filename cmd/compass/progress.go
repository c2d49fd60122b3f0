package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/compass-graph/compass/engine"
)

const (
	// A build that ends sooner than this shows no bar, which would only flicker.
	progressDelay = 200 * time.Millisecond
	// progressInterval is the least time between two drawings of one stage.
	progressInterval = 80 * time.Millisecond
	progressWidth    = 30
)

// A progress draws one bar, for the stage that is running. A nil one draws nothing.
// A failure to draw is no reason to stop a build, so it is ignored.
type progress struct {
	to        io.Writer
	notBefore time.Time
	stage     engine.Stage
	drawnAt   time.Time
	columns   int // that the bar on the screen takes
}

// newProgress returns nil unless to is a terminal.
func newProgress(to io.Writer) *progress {
	if file, ok := to.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return nil
	}
	return &progress{to: to, notBefore: time.Now().Add(progressDelay)}
}

func (p *progress) show(now engine.Progress) {
	if p == nil || now.Total <= 0 || time.Now().Before(p.notBefore) {
		return
	}
	if now.Stage == p.stage && now.Done < now.Total && time.Since(p.drawnAt) < progressInterval {
		return
	}
	filled := progressWidth * min(now.Done, now.Total) / now.Total
	line := fmt.Sprintf("%s [%-*s] %d/%d", now.Stage, progressWidth, strings.Repeat("#", filled), now.Done, now.Total)
	p.stage, p.drawnAt, p.columns = now.Stage, time.Now(), max(p.columns, len(line))
	_, _ = fmt.Fprintf(p.to, "\r%-*s", p.columns, line)
}

// clear leaves the line empty, for other text.
func (p *progress) clear() {
	if p != nil && p.columns > 0 {
		_, _ = fmt.Fprintf(p.to, "\r%*s\r", p.columns, "")
		p.columns = 0
	}
}
