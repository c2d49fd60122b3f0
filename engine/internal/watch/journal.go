package watch

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/compass-graph/compass/internal/base/disk"
)

// A Journal says which files have changed since it was last asked, so that its user need not scan.
//
// Events come some time after what they tell of. So, as Watchman does, it writes a file of its
// own, a cookie, and waits for that event: all earlier ones have come by then, since one queue
// holds them all. Wherever events may not tell everything, it calls for a scan.
type Journal struct {
	folders folders
	files   files
	root    string
	// sound says that every folder was watched before the last scan began, and hopeless
	// that events will never do for this tree.
	sound, hopeless bool
	// aliased holds the files that can be written through another path, of which no event tells.
	aliased map[string]bool
}

// NewJournal returns a Journal that calls for scans until it follows one.
func NewJournal(system System) *Journal {
	return &Journal{folders: folders{system: system}, hopeless: !system.Ordered}
}

// Close ends the watches.
func (j *Journal) Close() { j.folders.close() }

const (
	// cookiePatience is how long an event may take before a scan is the safer way.
	cookiePatience = 2 * time.Second
	// With more aliased files, a scan is quicker than looking at each.
	maxAliased = 1000
)

// Changes returns the slash paths, from the root, at which anything may have happened since
// the last call. If complete is false, the caller must scan and then call Follow. The cookie
// is written in a folder that scans leave out.
func (j *Journal) Changes(ctx context.Context, cookieFolder string) (paths []string, complete bool) {
	complete = j.files.check() == 0 && j.sound
	if root := j.files[j.root]; root != nil && root.changed {
		j.folders.distrust(j.root)
	}
	j.sound = false
	if j.folders.inbox == nil {
		return nil, false
	}
	events, ok := j.await(ctx, cookieFolder)
	if !ok {
		j.folders.close() // a lost event may have moved any folder, so all are watched anew
		return nil, false
	}
	for path := range j.aliased {
		events[path] |= fsnotify.Write
	}
	for path, op := range events {
		if _, watched := j.folders.watched[path]; watched {
			complete = false
			if op.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
				j.folders.distrust(path)
			}
		} else if _, watched := j.folders.watched[filepath.Dir(path)]; watched {
			relative, _ := filepath.Rel(j.root, path) // a watched folder lies in the root
			paths = append(paths, filepath.ToSlash(relative))
			if !j.aliased[path] && isAliased(path) {
				complete, j.aliased = false, nil // its other name may be in the tree too
			}
		}
	}
	j.sound = complete
	return paths, complete
}

// await returns the events up to those of a new cookie.
func (j *Journal) await(ctx context.Context, folder string) (events map[string]fsnotify.Op, ok bool) {
	inbox, cookie := j.folders.inbox, filepath.Join(folder, "cookie-"+rand.Text()[:12]+disk.DraftSuffix)
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || inbox.Add(folder) != nil || os.WriteFile(cookie, nil, 0o666) != nil {
		return nil, false
	}
	defer func() { _ = os.Remove(cookie) }() // or else a sweep will

	events = map[string]fsnotify.Op{}
	for timeout := time.After(cookiePatience); events[cookie] == 0; {
		select {
		case <-inbox.ready:
		case <-timeout:
			return nil, false
		case <-ctx.Done():
			return nil, false
		}
		taken, lost := inbox.take()
		if lost {
			return nil, false
		}
		for path, e := range taken {
			events[path] |= e.op
		}
	}
	return events, true
}

// Follow watches what a scan has just found. A scan proves nothing about a folder that was not
// watched before it began, so if any watch is new, the next call of Changes calls for another.
func (j *Journal) Follow(view View) {
	if j.hopeless {
		return
	}
	if view.Root != j.root {
		j.folders.close()
	}
	j.root = view.Root
	newInputs := j.files.follow(view) != 0
	added, err := j.folders.follow(view)
	if err == nil && (added || j.aliased == nil) {
		j.hopeless = !j.survey(view)
		added = true
	}
	if j.hopeless = j.hopeless || err != nil; j.hopeless {
		j.folders.close()
	}
	j.sound = !j.hopeless && !added && !newInputs
}

// survey finds the aliased files, and reports whether events tell of all other changes.
func (j *Journal) survey(view View) bool {
	for path := range j.folders.watched {
		if !isLocal(path) {
			return false
		}
	}
	j.aliased = map[string]bool{}
	for i := range view.Tree.Files {
		if path := filepath.Join(view.Root, view.Tree.Files[i].Path); isAliased(path) {
			j.aliased[path] = true
		}
	}
	return len(j.aliased) <= maxAliased
}
