package watch

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A System is where events come from.
type System struct {
	Open func() (Notifier, error)
	// MaxEntries, unless zero, is how many files and folders it is fit to watch.
	MaxEntries int
	// Ordered says that events come in the order of what they tell of, whatever their folders.
	Ordered bool
}

// A Notifier is an fsnotify.Watcher. Close closes Events.
type Notifier struct {
	Add, Remove func(folder string) error
	Close       func() error
	Events      <-chan fsnotify.Event
	Errors      <-chan error
}

// maxKqueueEntries leaves most of macOS's 10,240 descriptors a process to builds
// and to ignored files, which take one each too.
const maxKqueueEntries = 4000

// Native returns the events of this operating system.
func Native() System {
	system := System{Ordered: ordered, Open: func() (Notifier, error) {
		w, err := fsnotify.NewWatcher()
		if err != nil {
			return Notifier{}, err
		}
		return Notifier{w.Add, w.Remove, w.Close, w.Events, w.Errors}, nil
	}}
	switch runtime.GOOS {
	case "darwin", "dragonfly", "freebsd", "netbsd", "openbsd":
		system.MaxEntries = maxKqueueEntries
	case "windows":
		// A watch there holds its folder open, and no folder above an open one can be renamed.
		system.Open = func() (Notifier, error) {
			return Notifier{}, errors.New("on Windows, watched folders could not be renamed")
		}
	}
	return system
}

// maxUnread bounds the paths that gather during a long build. More count as lost.
const maxUnread = 1 << 16

// An inbox drains a Notifier at all times, also during a build: fsnotify may hold
// the lock that Add needs while it waits to deliver an error.
type inbox struct {
	Notifier
	ready chan struct{}

	mutex  sync.Mutex
	unread map[string]event
	lost   bool
}

// An event is all that happened at one path.
type event struct {
	op fsnotify.Op
	at time.Time
}

func newInbox(notifier Notifier) *inbox {
	in := &inbox{Notifier: notifier, ready: make(chan struct{}, 1)}
	go in.drain()
	return in
}

func (in *inbox) drain() {
	for failures := in.Errors; ; {
		select {
		case e, open := <-in.Events:
			if !open {
				return
			}
			in.put(e, false)
		case _, open := <-failures:
			if !open {
				failures = nil
				continue
			}
			in.put(fsnotify.Event{}, true) // an overflow or not, something may have been missed
		}
	}
}

func (in *inbox) put(e fsnotify.Event, lost bool) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.lost = in.lost || lost || len(in.unread) >= maxUnread; !in.lost {
		if in.unread == nil {
			in.unread = map[string]event{}
		}
		in.unread[e.Name] = event{in.unread[e.Name].op | e.Op, time.Now()}
	}
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

func (in *inbox) take() (events map[string]event, lost bool) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	events, lost = in.unread, in.lost
	in.unread, in.lost = nil, false
	return events, lost
}
