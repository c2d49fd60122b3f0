package detect

// A file without an extension is a source if its #! line names a known
// interpreter. So it is read like a source, and what its first line said is
// trusted for as long as its digest would be.

import (
	"bytes"
	"path"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
)

// maxShebang is more than any system reads of a #! line.
const maxShebang = 1024

// unread stands for the interpreter of a file that was too large to look at.
const unread = "?"

// interpreterOf returns the program that a #! line runs, without its version.
func interpreterOf(data []byte) string {
	line, _, _ := bytes.Cut(Text(data[:min(len(data), maxShebang)]), []byte("\n"))
	command, ok := strings.CutPrefix(string(line), "#!")
	if !ok {
		return ""
	}
	for word := range strings.FieldsSeq(command) {
		if name := path.Base(word); name != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(name, "0123456789.")
		}
	}
	return ""
}

// setInterpreter classifies a file that may be a script. One that isn't is like
// any other unsupported file: no edit of it is a change.
func (c *classifier) setInterpreter(file *File, interpreter string) {
	if !file.mayBeScript {
		return
	}
	file.interpreter, file.Class, file.Language = interpreter, Source, c.byInterpreter[interpreter]
	if file.Language == nil {
		file.Class, file.Skip, file.Digest = Unsupported, NotSkipped, fingerprint.Digest{}
	}
}

// presumeScripts takes a pending file for what it was until it is read, so that a
// script that was only touched is never seen as a new source.
func (t *Tree) presumeScripts() {
	for _, i := range t.pending {
		if file := &t.Files[i]; file.mayBeScript && file.interpreter == "" && !file.trusted {
			if at, ok := t.previous.Find(file.Path); ok {
				t.classes.setInterpreter(file, t.previous.Files[at].interpreter)
			}
		}
	}
}

// knowsContent reports whether an entry with this stat has all that a read of the
// file would give. It hasn't where the limit or the languages have changed since.
func (c *classifier) knowsContent(known *File) bool {
	return !known.mayBeScript || known.interpreter != unread && (known.Class != Unsupported || c.byInterpreter[known.interpreter] == nil)
}
