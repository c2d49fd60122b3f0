package semantic

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/document"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/drive"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/secret"
)

// A unit is a file to read.
type unit struct {
	bound             graphdoc.LayerFragment
	fileType, content string
	text              string
	// media has no Data, which is read again when it is sent.
	media provider.Media
	// facts is nil until all of them are known.
	facts    *facts
	passages []passage
	// cachedBy made the facts, if they came from the cache.
	cachedBy reader
}

func (u *unit) isImage() bool { return strings.HasPrefix(u.media.Type, "image/") }

func (u *unit) isRecording() bool { return u.media.Type != "" && !u.isImage() }

var (
	errSecret     = errors.New("it seems to hold a secret")
	errNotFetched = errors.New("--google-workspace has not fetched it")
)

// maxUnsent bounds the text that one run holds in memory, and pays for.
const maxUnsent = 256 << 20

func (j *Job) readUnits(ctx context.Context, exports *graphdoc.Layer) error {
	cache := j.openCache()
	exported := map[string]*graphdoc.LayerFragment{}
	for i, f := range exports.Fragments {
		exported[f.Digest] = &exports.Fragments[i]
	}
	documents := document.Reader{CacheFolder: j.CacheFolder}
	defer documents.Close()
	unsent := 0
	for _, file := range j.tree.Files {
		if !file.Class.Has(detect.Document|detect.Media|detect.Shortcut) || file.Class.Has(detect.Manifest) || isBuildFile(file.Path) {
			continue
		}
		u, data, err := j.open(file, exported)
		known := cache.byFile[u.bound.Digest+u.bound.Reads]
		if err == nil && (known == nil || u.isRecording() && !j.Provider.TakesAnyTranscript()) {
			err = j.read(ctx, &documents, u, data, exported)
			known = cache.byContent[u.content]
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			j.skipped[file.Path] = err.Error()
			continue
		case known != nil:
			u.content, u.facts, u.cachedBy, u.text = known.Content, &known.facts, known.Reader, ""
			j.Usage.Cached++
		default:
			j.Usage.Read++
		}
		if unsent += len(u.text); unsent > maxUnsent {
			return errors.New("the documents to read have more than 256 MiB of text; leave some out with --exclude")
		}
		j.units = append(j.units, u)
	}
	return nil
}

// isBuildFile knows the text files that are read by programs.
func isBuildFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	return name == "cmakelists.txt" || name == "robots.txt" || name == "conanfile.txt" ||
		strings.HasSuffix(name, ".txt") && (strings.HasPrefix(name, "requirements") || strings.HasPrefix(name, "constraints"))
}

// open does all that is cheap: it parses nothing.
func (j *Job) open(file detect.File, exported map[string]*graphdoc.LayerFragment) (u *unit, data []byte, err error) {
	u = &unit{fileType: "document"}
	extension := document.Extension(file.Path)
	if document.HasSecretName(file.Path) {
		return u, nil, errors.New("its name suggests a secret")
	}
	if info, err := os.Lstat(filepath.Join(j.tree.Root, file.Path)); err == nil && !info.Mode().IsRegular() {
		return u, nil, errors.New("it is a symbolic link, which could lead to source code or a secret")
	}
	if data, u.bound, err = j.tree.Read(file.Path); err != nil {
		return u, nil, err
	}
	switch export := exported[u.bound.Digest]; {
	case file.Class.Has(detect.Shortcut) && export == nil:
		err = errNotFetched
	case file.Class.Has(detect.Shortcut):
		u.bound.Reads = export.Yields
	case file.Class.Has(detect.Media) && j.NoMedia:
		err = errors.New("--no-media is set")
	case file.Class.Has(detect.Media):
		u.media, err = j.Provider.Accept(extension, data)
		if u.media.Data = nil; u.isImage() {
			u.fileType, u.media.Type = "image", http.DetectContentType(data) // a provider refuses a type that the name got wrong
		}
		if err == nil && (len(data) == 0 || strings.HasPrefix(http.DetectContentType(data), "text/") || u.fileType == "image" && !u.isImage()) {
			err = errors.New("it is not what its name says; a Git LFS pointer, perhaps")
		}
	case extension == ".pdf":
		u.fileType = "paper"
	}
	return u, data, err
}

func (j *Job) read(ctx context.Context, documents *document.Reader, u *unit, data []byte, exported map[string]*graphdoc.LayerFragment) (err error) {
	if u.media.Type != "" {
		if u.content = u.bound.Digest; !u.isImage() {
			u.content = fingerprint.For("recording").Text("digest", u.content).Text("model", j.Provider.TranscriptionModel).Key().String()
		}
		return nil
	}
	if u.bound.Reads == "" {
		if u.text, err = documents.Text(ctx, u.bound.File, data); err != nil {
			return err
		}
	} else if text, found := drive.Text(j.tree.Root, exported[u.bound.Digest]); found {
		u.text = text
	} else {
		return errNotFetched
	}
	u.content = fingerprint.Of([]byte(u.text)).String()
	return j.checkText(u.text)
}

func (j *Job) checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("it has no text")
	case secret.In(text) || j.holdsKey(text):
		return errSecret
	}
	return nil
}

// holdsKey passes over a short key, which is a placeholder for a local server.
func (j *Job) holdsKey(text string) bool {
	return len(j.Provider.Key()) >= 12 && strings.Contains(text, j.Provider.Key())
}

// load returns a unit's image or recording, if that is still what was seen.
func (j *Job) load(u *unit) (provider.Media, error) {
	media := u.media
	data, bound, err := j.tree.Read(u.bound.File)
	if media.Data = data; err == nil && bound.Digest != u.bound.Digest {
		err = errors.New("it changed during the run")
	}
	return media, err
}
