// Package watch follows a tree through the system's events. A [Journal] tells a resident
// engine which files to look at. [Run] decides when to build, and never what: for it an
// event is only a hint, and every build scans the whole tree.
//
// A scan proves nothing about a folder that was not watched before it began. So
// whenever a watch is added, for whatever reason, another scan follows.
//
// Scanned folders get native watches. The few files that matter outside them are
// checked by stat instead: they may be absent, in an ignored folder, or in a busy
// one such as the user's home.
//
// Most of an edit's cost is writing the artifacts, which no memory of the last
// build can spare. So a build starts before the debounce ends, and waits for that
// end before it switches any file in. If a hint comes first, it is abandoned.
package watch

import (
	"context"
	"slices"
	"time"

	"github.com/compass-graph/compass/detect"
)

// A Target is what is kept current. Its methods are called one at a time.
type Target interface {
	// Build calls proceed before it publishes or reports anything, and gives up if
	// that fails. retry says that nothing is known to have changed since a failure.
	Build(ctx context.Context, proceed func() error, retry bool) Outcome
	// Changed scans, and reports whether the files differ from the last scan's.
	Changed(ctx context.Context) (bool, error)
	// Whole reports whether the output is some build's, whoever made it.
	Whole(ctx context.Context) bool
	// View describes the last scan.
	View() View
}

// An Outcome is how a build ended.
type Outcome uint8

// The outcomes.
const (
	Failed Outcome = iota
	Unchanged
	Published
)

// A View says what to look at. Its paths are absolute.
type View struct {
	// Tree is the scan of Root, which is among BuildInputs; nil if none has succeeded.
	Root string
	Tree *detect.Tree
	// A change to one of ScanInputs calls for a scan, to one of BuildInputs for a
	// build, and to one of Outputs for a check that they are whole.
	ScanInputs, BuildInputs, Outputs []string
}

// Config is how to watch.
type Config struct {
	Debounce time.Duration
	// Poll, if positive, is the rest between scans, which then replace events.
	Poll time.Duration
	// Fallback is that rest where events turn out to be unavailable.
	Fallback time.Duration
	Notice   func(message string)
	// Idle is called once building has stopped for a while.
	Idle   func()
	System System
}

const (
	// A steady stream of hints puts a build off for this many debounces, or for
	// minLongestWait if that is more.
	longestDebounces = 10
	minLongestWait   = time.Second
	// An early build waits for settle, within which the steps of one save fall. It
	// holds the lock, so it starts no more than maxLead before the debounce ends.
	settle  = 10 * time.Millisecond
	maxLead = 500 * time.Millisecond
	// A failure's cause, such as a full disk, may pass without any event.
	firstRetry, lastRetry = time.Second, time.Minute
	idleAfter             = 3 * time.Second
)

// A need is the work that hints call for.
type need uint8

const (
	needBuild need = 1 << iota
	needScan
	needAudit
)

// A burst is the hints that have not been acted on.
type burst struct {
	needs       need
	first, last time.Time
	// late rules out an early build, which would probably be abandoned.
	late bool
}

type loop struct {
	Config
	target  Target
	view    View
	folders *folders // nil while polling
	files   files
	burst   burst
	lead    time.Duration // how early to start a build
	backoff time.Duration // zero unless the last build failed

	poll, retry, idle *time.Timer
}

// Run builds, and then builds whenever that may be needed, until ctx is done.
func Run(ctx context.Context, target Target, config Config) {
	l := &loop{Config: config, target: target, view: target.View(), lead: maxLead, poll: stopped(), retry: stopped(), idle: stopped()}
	if l.Poll > 0 {
		l.poll.Reset(l.Poll)
	} else {
		l.folders = &folders{system: l.System}
	}
	defer func() { l.folders.close() }()
	l.files.follow(l.view)
	l.build(ctx, time.Time{}, false)

	check, start := time.NewTimer(l.files.interval()), stopped()
	for ctx.Err() == nil {
		if start.Stop(); l.burst.needs != 0 {
			start.Reset(time.Until(l.startTime()))
		}
		select {
		case <-ctx.Done():
		case <-l.folders.ready():
			l.takeEvents()
		case <-check.C:
			l.checkFiles()
			check.Reset(l.files.interval())
		case <-l.poll.C:
			if l.burst.needs&needBuild == 0 && l.scan(ctx) {
				l.hint(needBuild, time.Now(), true)
			}
			l.poll.Reset(l.Poll)
		case <-start.C:
			l.act(ctx)
		case <-l.retry.C:
			if l.burst.needs&needBuild == 0 {
				l.build(ctx, time.Time{}, true)
			}
		case <-l.idle.C:
			l.Idle()
		}
	}
}

func stopped() *time.Timer {
	timer := time.NewTimer(time.Hour)
	timer.Stop()
	return timer
}

func (l *loop) hint(needs need, at time.Time, late bool) {
	if needs == 0 {
		return
	}
	b := &l.burst
	if b.needs&needBuild != 0 && needs&needBuild == 0 {
		return // the build does that too, and is not to be put off
	}
	if b.needs == 0 {
		b.first = time.Now()
	}
	if at.After(b.last) {
		b.last = at
	}
	b.needs, b.late = b.needs|needs, b.late || late && needs&needBuild != 0
}

// dueTime is the end of the debounce.
func (l *loop) dueTime() time.Time {
	longest := max(longestDebounces*l.Debounce, minLongestWait)
	return l.burst.last.Add(min(l.Debounce, l.burst.first.Add(longest).Sub(l.burst.last)))
}

func (l *loop) startTime() time.Time {
	due := l.dueTime()
	if l.burst.late || l.burst.needs&needBuild == 0 {
		return due
	}
	return due.Add(-max(min(l.lead, due.Sub(l.burst.last)-settle), 0))
}

func (l *loop) act(ctx context.Context) {
	due, needs := l.dueTime(), l.burst.needs
	if needs&needBuild != 0 {
		l.build(ctx, due, false)
		return
	}
	l.burst = burst{}
	if needs&needScan != 0 && l.scan(ctx) || needs&needAudit != 0 && l.backoff == 0 && !l.target.Whole(ctx) {
		l.build(ctx, time.Time{}, false)
	}
}

// scan reports whether to build. It takes no lock, and leaves alone a graph that
// another process has built from the same files.
func (l *loop) scan(ctx context.Context) bool {
	changed, err := l.target.Changed(ctx)
	if err != nil {
		return l.backoff == 0 // the build will say why
	}
	l.follow()
	return changed
}

// build acts on the burst, and publishes no sooner than due.
func (l *loop) build(ctx context.Context, due time.Time, retry bool) {
	taken := l.burst
	l.checkFiles()
	if time.Now().Before(due) && !slices.ContainsFunc(l.view.Outputs, l.files.exists) {
		l.burst.late = true // the whole tree may be on its way out, and a build would put a folder back
		return
	}
	l.burst = burst{}

	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	// Until decided is closed, this goroutine alone touches the loop.
	decided := make(chan struct{})
	go func() {
		defer close(decided)
		if !l.quietUntil(ctx, due) {
			abandon()
		}
	}()
	started, prepared := time.Now(), time.Duration(0)
	outcome := l.target.Build(ctx, func() error {
		if prepared == 0 {
			prepared = time.Since(started)
		}
		<-decided
		return ctx.Err()
	}, retry)
	<-decided
	l.idle.Reset(idleAfter)
	if ctx.Err() != nil {
		l.burst.first, l.burst.late = taken.first, true
		return
	}

	if outcome == Published {
		l.lead = min(2*prepared, maxLead)
	}
	if l.retry.Stop(); outcome != Failed {
		l.backoff = 0
	} else {
		l.backoff = min(max(2*l.backoff, firstRetry), lastRetry)
		l.retry.Reset(l.backoff)
	}
	l.follow()
	l.files.doubt(needAudit) // they may have been touched since they were switched in
}

// quietUntil reports whether due comes before any call for another build.
func (l *loop) quietUntil(ctx context.Context, due time.Time) bool {
	if !time.Now().Before(due) {
		return true
	}
	for end := time.After(time.Until(due)); l.burst.needs&needBuild == 0; {
		select {
		case <-end:
			return true
		case <-ctx.Done():
			return false
		case <-l.folders.ready():
			l.takeEvents()
		}
	}
	return false
}

func (l *loop) checkFiles() {
	l.hint(l.files.check(), time.Now(), true)
	// A root that goes with a folder above it causes no event.
	if root := l.files[l.view.Root]; root != nil && root.changed {
		l.folders.distrust(l.view.Root)
	}
}

func (l *loop) takeEvents() {
	news := l.folders.take(l.view)
	if news.lost {
		l.folders.close() // a lost event may have moved any folder, so all are watched anew
		l.hint(needScan, time.Now(), false)
	}
	if !news.last.IsZero() {
		l.hint(needBuild, news.last, news.reshaped)
	}
}

// follow looks, from now on, at what the last scan found.
func (l *loop) follow() {
	l.view = l.target.View()
	if needs := l.files.follow(l.view); l.backoff == 0 { // or else the retry will do
		l.hint(needs, time.Now(), true)
	}
	if l.folders == nil || l.view.Tree == nil {
		return
	}
	added, err := l.folders.follow(l.view)
	if err != nil {
		l.folders.close()
		l.folders, l.Poll = nil, l.Fallback
		l.poll.Reset(l.Poll)
		l.Notice(err.Error() + "; polling every " + l.Poll.String() + " instead")
	} else if added {
		l.hint(needScan, time.Now(), false)
	}
}
