package export

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// People write in their notes, so a note carries a digest of itself. One that no
// longer matches it has been edited, and is never overwritten or removed.

const sealStart, sealLength = "compass_digest: \"", 16

// seal puts the digest in a note's second property.
func seal(note string) string {
	at := strings.Index(note, "\"\n") + len("\"\n") // the end of the marker
	return note[:at] + sealStart + fingerprint.Of([]byte(note)).String()[:sealLength] + "\"\n" + note[at:]
}

// A noteState says who last wrote a file in a vault.
type noteState int

const (
	untouched noteState = iota // or it is not there
	edited
	// unsealed is a note of the first release, which may or may not have been edited.
	unsealed
)

// readNote also returns the note's text without its digest.
func readNote(path string) (text string, state noteState) {
	if _, err := disk.Lstat(path); disk.IsGone(err) { // a link is no note
		return "", untouched
	}
	content, _ := disk.Read(path, math.MaxInt32)                  // unread, it counts as edited
	text = strings.ReplaceAll(string(content.Data), "\r\n", "\n") // git may have changed the line ends
	marker := noteMarker(filepath.Base(path))
	rest, marked := strings.CutPrefix(text, marker)
	if marked && strings.HasPrefix(rest, "---\n") {
		return text, unsealed
	}
	if _, rest, _ = strings.Cut(rest, "\n"); marked && seal(marker+rest) == text {
		return marker + rest, untouched
	}
	return text, edited
}

// oldNotes takes the unsealed notes that an export replaces. Obsidian shows no folder that starts with a dot.
const oldNotes = ".compass-replaced"

// spareNotes takes the edited notes out of a request for a vault, so that they stay as they are.
func spareNotes(request *publish.Request) (warnings []string, err error) {
	var spared, saved []string
	isSpared := func(name string, next func() ([]byte, error)) bool {
		path := filepath.Join(request.Dir, name)
		switch text, state := readNote(path); state {
		case edited:
			spared = append(spared, name)
			return true
		case unsealed:
			if wanted, _ := next(); string(wanted) != seal(text) { // a failure shows again when it is published
				saved = append(saved, name)
				err = cmp.Or(err, keepCopy(path, filepath.Join(request.Dir, oldNotes)))
			}
		}
		return false
	}
	request.Artifacts = slices.DeleteFunc(request.Artifacts, func(a publish.Artifact) bool { return isSpared(a.Name, a.Bytes) })
	request.Obsolete = slices.DeleteFunc(request.Obsolete, func(name string) bool { return isSpared(name, publish.Artifact{}.Bytes) })
	for _, name := range spared {
		warnings = append(warnings, filepath.Join(request.Dir, name)+" has been edited, so it is left as it is; rename or delete it to get the current note")
	}
	if len(saved) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s from an earlier Compass may have been edited; copies are in %s",
			human.Count(len(saved), "replaced note"), filepath.Join(request.Dir, oldNotes)))
	}
	return warnings, err
}

// rescueNotes keeps a copy of each edited note that a request for the sidecars would replace or
// remove. It can't stay in place, since what is published must be what a clean build gives.
func rescueNotes(request *publish.Request, warn func(string)) error {
	damaged, _ := request.Previous.Check(request.Dir)
	manifest := sync.OnceValue(func() *graphdoc.Manifest {
		manifest, _ := graphdoc.ReadManifest(request.Dir)
		return cmp.Or(manifest, new(graphdoc.Manifest)) // unread, it vouches for nothing
	})
	known := request.Previous.Names()
	names := slices.Clone(request.Obsolete)
	for _, artifact := range request.Artifacts {
		names = append(names, artifact.Name)
	}
	for _, name := range names {
		if path.Dir(name) != VaultFolder || path.Ext(name) != ".md" || known[name] && !slices.Contains(damaged, name) {
			continue
		}
		at := filepath.Join(request.Dir, name)
		text, state := readNote(at)
		if state == untouched || text == "" || manifest().Artifacts[name].Digest == fingerprint.Of([]byte(text)).String() {
			continue
		}
		folder := filepath.Join(filepath.Dir(at), "edited")
		if err := keepCopy(at, folder); err != nil {
			return err
		}
		warn(at + " has been edited, and updates replace it; the edited note is now in " + folder)
	}
	return nil
}

// keepCopy gives the copy a new name, so that it replaces no earlier one and takes no link from the note.
func keepCopy(note, folder string) error {
	data, err := os.ReadFile(note)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(filepath.Dir(folder))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if filepath.Base(folder) == oldNotes { // the first release's notes may show a password
		if err := disk.WriteFile(root, filepath.Join(oldNotes, ".gitignore"), []byte("*\n")); err != nil {
			return err
		}
	}
	name := strings.TrimSuffix(filepath.Base(note), ".md") + " " + rand.Text()[:8] + ".md"
	return disk.WriteFile(root, filepath.Join(filepath.Base(folder), name), data)
}
