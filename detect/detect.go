// Package detect finds the files of a repository that Compass reads, and says what
// each one is. It is the first stage of a build.
//
// [Scan] walks a folder under git's ignore rules and .compassignore files. It gives
// each file a [Class], a [Language] and a digest of its content, and says why it left
// the other paths out. [Text] turns a file's bytes into the text that Compass parses.
//
// The package parses no source, links no grammar, writes nothing, and runs no program
// to scan the disk. It opens no file with an unsupported extension, and follows no
// link out of the root. Its results don't depend on the clock or the scheduler.
//
// [Begin], [Tree] and [Snapshot] are the same scan in the steps that an incremental
// build needs. Only Compass's own engine can call them, and they may change at any time.
package detect

import (
	"context"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// DefaultMaxSourceBytes is the size past which a file is skipped, unless
// [Options] gives another.
const DefaultMaxSourceBytes = 16 << 20

// Options say what is scanned. The zero value of each field is its default.
type Options struct {
	// Root is the folder to scan; by default the current one.
	Root string
	// Exclude holds patterns in the syntax of a .gitignore at the root.
	Exclude []string
	// NoGitignore turns off git's ignore rules, but not .compassignore.
	NoGitignore bool
	// MaxSourceBytes is the size of the largest file that is read; by default DefaultMaxSourceBytes.
	MaxSourceBytes int64
	// Languages decide which files are sources; by default those of [Languages].
	Languages []Language
	// Associations choose the language of some files, whatever their names say. Each is written
	// GLOB=LANGUAGE, with a pattern as in Exclude, and a language's name, its dialect or "none".
	// The last one that matches counts.
	Associations []string
	// IsManifest reports whether a file with this base name is a [Manifest]; by default none is.
	IsManifest func(base string) bool
}

// Check reports the first of the options that a scan would refuse. It doesn't look at the root.
func (o Options) Check() error {
	_, err := rules.CompileExclude(o.Exclude)
	if err == nil {
		_, err = newClassifier(&o)
	}
	return err
}

// A Listing is what a scan found. Each list is sorted by path, bytewise.
type Listing struct {
	Files []File
	// LeftOut names the rule that left out each other path. A folder ends in a slash,
	// and stands for all that it holds.
	LeftOut []Note
	// Warnings name what could not be scanned although no rule leaves it out.
	Warnings []Note
}

// Scan lists the files below a root, and reads those of a supported class for their digests.
func Scan(ctx context.Context, options Options) (*Listing, error) {
	tree, err := Begin(ctx, options, rescan.Request{Explain: true}, nil)
	if err != nil {
		return nil, err
	}
	for _, i := range tree.Pending() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if _, err := tree.Read(i); err != nil {
			return nil, err
		}
	}
	snapshot, _ := tree.Finish()
	return &Listing{Files: snapshot.Files, LeftOut: tree.LeftOut, Warnings: tree.Warnings}, nil
}

// A File is one scanned file.
type File struct {
	// Path is a slash path from the root, in valid UTF-8.
	Path  string
	Class Class
	// Skip says why the file has no digest, although its class is supported.
	Skip Skip
	// Language is set for a file that is written in one of the languages.
	Language *Language
	// Origin is what the name and git's attributes say of who wrote a file in a language.
	Origin Origin
	// Digest is that of the file's bytes, if [File.HasContent].
	Digest fingerprint.Digest

	stat disk.Stat
	// trusted says that Digest and Skip hold for as long as stat does.
	trusted bool
	// mayBeScript says that the class depends on interpreter, which the file's first lines tell.
	mayBeScript bool
	interpreter string
}

// isRead reports whether the file's content matters.
func (f *File) isRead() bool { return f.Class != Unsupported || f.mayBeScript }

// HasContent reports whether the file is of a supported class and not skipped,
// so that it has a digest once it has been read.
func (f *File) HasContent() bool { return f.Class != Unsupported && f.Skip == NotSkipped }

// Size returns the file's length in bytes. It says nothing of an Unsupported file.
func (f *File) Size() int64 { return f.stat.Size }

// Origin says whether a project's developers wrote a file.
type Origin uint8

// The origins.
const (
	Unstated    Origin = iota // only the content can tell
	Generated                 // it has the attribute linguist-generated or linguist-vendored
	Minified                  // by its name, such as jquery.min.js
	HandWritten               // it has the attribute -linguist-generated
)

// Skip is the reason why a file's content is left out of the graph.
type Skip uint8

// The reasons for a skip.
const (
	NotSkipped Skip = iota
	Oversized       // larger than Options.MaxSourceBytes
	Unreadable      // permission was denied
	Vanished        // gone before it could be read; such a file is not listed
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
