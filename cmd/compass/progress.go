package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/compass-graph/compass/engine"
)

// A build that ends sooner than this shows no bar, which would only flicker.
const progressDelay = 200 * time.Millisecond

// A progress draws one bar, for the stage that is running. A nil one draws nothing.
// A failure to draw is no reason to stop a build, so it is ignored.
type progress struct {
	to        io.Writer
	notBefore time.Time
	stage     engine.Stage
	bar       *progressbar.ProgressBar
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
	if p.bar == nil || now.Stage != p.stage || now.Total != p.bar.GetMax() {
		p.clear()
		p.stage = now.Stage
		p.bar = progressbar.NewOptions(now.Total,
			progressbar.OptionSetWriter(p.to),
			progressbar.OptionSetDescription(string(now.Stage)),
			progressbar.OptionSetWidth(30),
			progressbar.OptionShowCount(),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionThrottle(80*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(now.Done)
}

// clear leaves the line empty, for other text.
func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
