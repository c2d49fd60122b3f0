package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// folders keeps a native watch on each scanned folder. A nil one has no events.
type folders struct {
	system System
	inbox  *inbox // nil until a folder is to be watched
	// watched maps a folder to whether its watch is sound. A watch follows its
	// folder when that moves, so the one under a path may be on another by now.
	watched map[string]bool
}

func (f *folders) ready() <-chan struct{} {
	if f == nil || f.inbox == nil {
		return nil
	}
	return f.inbox.ready
}

func (f *folders) close() {
	if f != nil && f.inbox != nil {
		_ = f.inbox.Close() // nothing was written through it
		f.inbox, f.watched = nil, nil
	}
}

// follow watches the view's folders and no others. After an error, events can't be relied on.
func (f *folders) follow(view View) (added bool, err error) {
	if entries := len(view.Tree.Folders) + len(view.Tree.Files); f.system.MaxEntries > 0 && entries > f.system.MaxEntries {
		return false, fmt.Errorf("watching %d files and folders would take a descriptor each", entries)
	}
	if f.inbox == nil {
		notifier, err := f.system.Open()
		if err != nil {
			return false, explain(view.Root, err)
		}
		f.inbox, f.watched = newInbox(notifier), map[string]bool{}
	}

	paths, wanted := make([]string, len(view.Tree.Folders)), make(map[string]bool, len(view.Tree.Folders))
	for i, folder := range view.Tree.Folders {
		paths[i] = filepath.Join(view.Root, filepath.FromSlash(folder))
		wanted[paths[i]] = true
	}
	// Removals go first, since a folder that moved can't be watched under two names.
	for path := range f.watched {
		if !wanted[path] || !f.sound(path) {
			f.watched[path] = false
		}
	}
	for path, sound := range f.watched {
		if !sound {
			_ = f.inbox.Remove(path) // it may have gone with its folder
			delete(f.watched, path)
		}
	}
	for _, path := range paths {
		if f.watched[path] {
			continue
		}
		switch err := f.inbox.Add(path); {
		case err == nil:
			f.watched[path], added = true, true
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR), errors.Is(err, fs.ErrPermission):
			// It changed after the scan, which its parent's watch or the next scan will show.
		default:
			return added, explain(path, err)
		}
	}
	return added, nil
}

// sound is false if the folder, or a watched one above it, has been replaced.
func (f *folders) sound(path string) bool {
	for below := ""; path != below; path, below = filepath.Dir(path), path {
		if sound, watched := f.watched[path]; !watched || !sound {
			return !watched
		}
	}
	return true
}

// distrust has the next follow renew the watches at and below a folder.
func (f *folders) distrust(path string) {
	if f != nil && f.watched[path] {
		f.watched[path] = false
	}
}

func explain(path string, err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return errors.New("the system has run out of watches (fs.inotify.max_user_watches sets the limit)")
	}
	return fmt.Errorf("can't watch %s: %w", path, err)
}

// news sums up some events.
type news struct {
	last     time.Time // of those that may change the output; zero if none may
	reshaped bool      // one of those was about a folder
	lost     bool
}

func (f *folders) take(view View) (n news) {
	var events map[string]event
	events, n.lost = f.inbox.take()
	for path, e := range events {
		if matters, isFolder := f.judge(view, path, e.op); matters {
			n.reshaped = n.reshaped || isFolder
			if e.at.After(n.last) {
				n.last = e.at
			}
		}
	}
	return n
}

func (f *folders) judge(view View, path string, op fsnotify.Op) (matters, isFolder bool) {
	moved := op.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename)
	if _, watched := f.watched[path]; watched {
		if moved {
			f.distrust(path)
		}
		return op != fsnotify.Write, true // some systems report a write to a folder beside each event in it
	}
	relative, err := filepath.Rel(view.Root, path)
	if err != nil {
		return false, false
	}
	relative = filepath.ToSlash(relative)
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		// It may have taken the place of a scanned file.
		return op != fsnotify.Write && (view.Tree.Affects(relative, true) || view.Tree.Holds(relative)), true
	}
	return (moved || view.Tree.Reads(relative)) && view.Tree.Affects(relative, false), false
}
