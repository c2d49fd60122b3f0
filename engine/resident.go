package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/tree/project"
)

// restAfter is the pause in calls after which a Resident does what it has put off.
const restAfter = 2 * time.Second

// A Resident is [Refresh] for a process that is asked again and again. It keeps the state in
// memory, learns from the system's events which files to look at, and writes nothing until the
// calls pause. It holds no lock between calls. It is safe for concurrent use, and for Compass's own commands.
type Resident struct {
	idle      func()
	restAfter time.Duration
	host      host
	builds    atomic.Int32 // under way, or waiting

	mutex   sync.Mutex
	session session
	journal *watch.Journal
	timer   *time.Timer
	scanned bool // the last refresh was one that scanned
	closed  bool

	// interrupt ends a collection, for the sake of a call that has come meanwhile.
	interrupt struct {
		sync.Mutex
		cancel func()
	}
}

// NewResident returns a Resident, which the caller closes. idle is called when
// calls have paused: the time to give memory back.
func NewResident(idle func()) *Resident { return realHost().newResident(idle, watch.Native()) }

func (h host) newResident(idle func(), system watch.System) *Resident {
	r := &Resident{idle: idle, restAfter: restAfter, host: h, journal: watch.NewJournal(system)}
	h.ran = func(last *run) { r.scanned = !last.revisited }
	r.session.host = h
	r.timer = time.AfterFunc(time.Hour, r.rest)
	r.timer.Stop()
	return r
}

// Refresh returns the graph with every file that was saved before the call. The
// caller closes the view's index, and may use it while other calls go on.
func (r *Resident) Refresh(ctx context.Context, options Options) (*model.View, *Result, error) {
	if r.builds.Load() > 0 {
		// A build keeps the session while it waits for the lock and publishes. A scan is quicker.
		return r.host.refresh(ctx, options)
	}
	defer r.enter()()
	if err := r.session.use(options); err != nil {
		return nil, nil, err
	}
	return r.refresh(ctx, false)
}

// Build is [Build], from what the Resident holds.
func (r *Resident) Build(ctx context.Context, options Options) (*Result, error) {
	r.builds.Add(1)
	defer r.builds.Add(-1)
	defer r.enter()()
	result, err := r.session.build(ctx, options)
	r.session.tree = nil // the journal has not followed its scan
	return result, err
}

// enter starts a call, and returns what ends it.
func (r *Resident) enter() (leave func()) {
	r.setInterrupt(nil)
	r.mutex.Lock()
	return func() {
		defer r.mutex.Unlock()
		if r.session.store != nil && r.session.store.Full() {
			r.timer.Reset(0)
		} else {
			r.timer.Reset(r.restAfter)
		}
	}
}

// setInterrupt ends the collection that is under way, if any, and notes how to end the next.
func (r *Resident) setInterrupt(cancel func()) {
	r.interrupt.Lock()
	defer r.interrupt.Unlock()
	if r.interrupt.cancel != nil {
		r.interrupt.cancel()
	}
	r.interrupt.cancel = cancel
}

// refresh goes by events where it can, unless it is to audit them.
func (r *Resident) refresh(ctx context.Context, audit bool) (*model.View, *Result, error) {
	s := &r.session
	var dirty *dirtySet
	if paths, complete := r.journal.Changes(ctx, string(s.cache())); complete && !audit {
		dirty = &dirtySet{paths}
	}
	view, result, err := s.refresh(ctx, dirty)
	if err != nil {
		s.tree = nil // the events that were taken have not been acted on
	} else if r.scanned {
		r.journal.Follow(watch.View{
			Root: s.options.Root, Tree: s.tree, BuildInputs: []string{s.options.Root},
			ScanInputs: append(project.Above(s.options.Root, ".git"), s.tree.Inputs...),
		})
	}
	return view, result, err
}

// rest does what no call should wait for: it checks the events against a scan, saves,
// collects garbage, and gives memory back. A failure here shows again in the next call.
func (r *Resident) rest() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	r.setInterrupt(cancel)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	s := &r.session
	if r.closed {
		return
	}
	// Without a state there is nothing to keep, and an output folder that was removed is not made again.
	if s.state != nil && s.hasPublished() {
		r.auditAndSave(ctx)
	}
	s.shrink()
	r.idle()
}

func (r *Resident) auditAndSave(ctx context.Context) {
	s := &r.session
	// A second round starts from the state of a process that saved first.
	for range 2 {
		if !r.refreshAtRest(true) {
			return
		}
		if r.save(ctx, store.Tidy) {
			r.refreshAtRest(false) // opens the index that was written
			return
		}
		if s.state != nil { // another process holds the lock
			r.timer.Reset(r.restAfter)
			return
		}
	}
}

// refreshAtRest does nothing that would need the lock: a large change waits for a call that wants it.
func (r *Resident) refreshAtRest(audit bool) (ok bool) {
	r.session.unhurried = true
	defer func() { r.session.unhurried = false }()
	view, _, err := r.refresh(context.Background(), audit)
	return err == nil && view.Index.Close() == nil
}

func (r *Resident) save(ctx context.Context, maxTables int) bool {
	s := &r.session
	log := newRunLog(s.options)
	saved := s.saveIfFree(context.WithoutCancel(ctx), log, func() error {
		err := collect(ctx, s.store, s.cache(), s.state.Program, maxTables)
		if ctx.Err() != nil {
			return nil
		}
		return err
	})
	for _, warning := range log.result.Warnings {
		if s.options.Notice != nil {
			s.options.Notice("warning: " + warning)
		}
	}
	return saved
}

// Close saves what it can without waiting, and ends the watches.
func (r *Resident) Close() {
	r.setInterrupt(nil)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.closed = true
	r.timer.Stop()
	r.journal.Close()
	r.save(context.Background(), store.Hurried)
	r.session.forget()
}
