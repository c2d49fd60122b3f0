// Package detect finds the files of a tree, classifies them, and says which
// changed since an earlier [Snapshot].
//
// A build uses it in three steps:
//
//	tree, err := detect.Scan(ctx, options, previous) // stats, and reads no source
//	for _, i := range tree.Pending() {               // on any number of goroutines
//		data, err := tree.Read(i)                    // sets tree.Files[i].Digest
//	}
//	snapshot, changes := tree.Finish()
//
// A digest is always that of the very bytes that Read returned, so a file that
// is edited during a build can't put one version's facts under another's key.
// A digest is carried over only while the file's stat is as it was, and the file
// was old enough, when read, for a later write to have moved its timestamps.
//
// The package parses no source, writes nothing, and runs no program to scan the
// disk. It opens no file with an unsupported extension, and follows no link out of
// the root. Paths, classes, digests and skips don't depend on the previous
// snapshot, the clock or the scheduler.
package detect

import (
	"slices"
	"strings"
	"time"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// DefaultMaxSourceBytes is the size past which a file is skipped, unless
// [Options] gives another.
const DefaultMaxSourceBytes = 16 << 20

// Options say what is scanned.
type Options struct {
	// Root is the folder to scan.
	Root string
	// Stored, if set, is the index or the commit to scan in place of the files on disk.
	Stored *gitsource.Tree
	// Generated lists folders that Compass writes, such as the output folder.
	// They are absolute or relative to the working directory, and need not exist.
	Generated []string
	// Exclude holds patterns in the syntax of a .gitignore at the root.
	Exclude []string
	// NoGitignore turns off git's ignore rules, but not .compassignore.
	NoGitignore bool
	// MaxSourceBytes is the size of the largest file that is read; 0 is the default.
	MaxSourceBytes int64
	// Languages decide which files are sources and manifests.
	Languages []*lang.Language
	// Explain asks for [Tree.LeftOut].
	Explain bool
	// Now is the clock that file times are compared with; nil is time.Now.
	Now func() time.Time
}

// A File is one scanned file.
type File struct {
	// Path is a slash path from the root, in valid UTF-8.
	Path  string
	Class Class
	// Skip says why the file has no digest, although its class is supported.
	Skip Skip
	// Language is set for what a language reads, in a scanned tree. A decoded snapshot has none.
	Language *lang.Language
	// Stat and Digest say nothing of an Unsupported file.
	Stat   Stat
	Digest fingerprint.Digest

	// trusted says that Digest and Skip hold for as long as Stat does.
	trusted bool
	// mayBeScript says that the class depends on interpreter, which the #! line names.
	mayBeScript bool
	interpreter string
}

// isRead reports whether the file's content matters.
func (f *File) isRead() bool { return f.Class != Unsupported || f.mayBeScript }

// HasContent reports whether the file is of a supported class and not skipped,
// so that it has a digest once it has been read.
func (f *File) HasContent() bool { return f.Class != Unsupported && f.Skip == NotSkipped }

// Stat is what the file system says of a file: its Size, its Modified and
// Changed times in Unix nanoseconds, and its Inode.
type Stat = disk.Stat

// Skip is the reason why a file's content is left out of the graph.
type Skip uint8

// The reasons for a skip.
const (
	NotSkipped Skip = iota
	Oversized       // larger than Options.MaxSourceBytes
	Unreadable      // permission was denied
	Vanished        // gone between Scan and Read; never in a Snapshot
)

func (s Skip) String() string {
	return [...]string{"", "oversized", "unreadable", "vanished"}[s]
}

// A Note says something about a slash path from the root.
type Note struct{ Path, Message string }

func (n Note) String() string { return n.Path + ": " + n.Message }

// find returns the index of path among files, which are sorted.
func find(files []File, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f File, path string) int {
		return strings.Compare(f.Path, path)
	})
}
