package workspace

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/tree/outdir"
)

// An update switches its files within a moment, so a reader that meets it
// halfway looks again before it gives up or takes the slow way.
const (
	attempts = 3
	pause    = 10 * time.Millisecond
)

// Open opens the graph for queries as the last refresh or update left it. Without a
// usable index it makes one from graph.json. The caller closes the result.
func (w *Workspace) Open() (*query.Graph, error) {
	view, err := w.view()
	if err != nil {
		return nil, err
	}
	return query.New(view, w.Root), nil
}

func (w *Workspace) cache() string { return string(outdir.CacheOf(w.Out)) }

func (w *Workspace) view() (*model.View, error) {
	cache := w.cache()
	for range attempts {
		manifest, err := readHead(w.Out)
		if err != nil && outdir.IsCommittedGraph(w.Out) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%w; run `compass update`", err)
		}
		published := manifest.Artifacts[graphdoc.GraphName].Digest
		if view := engine.Committed(w.Out, published, manifest.Options); view != nil {
			return view, nil
		}
		if x, err := index.Open(cache, published); err == nil {
			return w.publishedView(x, manifest), nil
		}
		time.Sleep(pause)
	}
	for attempt := 1; ; attempt++ {
		graph, manifest, err := w.Read()
		if err == nil {
			return w.publishedView(w.rebuildIndex(graph, manifest), manifest), nil
		}
		if attempt == attempts || !errors.Is(err, graphdoc.ErrInconsistent) {
			return nil, err
		}
		time.Sleep(pause)
	}
}

// rebuildIndex leaves the index for the next reader too, unless a build is writing its own.
func (w *Workspace) rebuildIndex(graph *graphdoc.Graph, manifest *graphdoc.Manifest) *index.Index {
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	defer outdir.CacheOf(w.Out).Share(ctx, func(string) { giveUp() })()
	if ctx.Err() != nil {
		return index.Of(graph)
	}
	return index.Rebuild(w.cache(), manifest.Artifacts[graphdoc.GraphName].Digest, graph)
}

// publishedView checks files against a manifest, of which perhaps only the head has been read.
func (w *Workspace) publishedView(x *index.Index, manifest *graphdoc.Manifest) *model.View {
	text := sync.OnceValue(func() []byte {
		data, _ := os.ReadFile(filepath.Join(w.Out, graphdoc.ManifestName)) // unread, it vouches for nothing
		if !bytes.Contains(data, []byte(manifest.Artifacts[graphdoc.GraphName].Digest)) {
			return nil // an update has replaced it
		}
		return data
	})
	unparsed := func() (files []model.UnparsedFile) {
		listed := manifest.Files
		if len(listed) == 0 {
			for line := range bytes.Lines(text()) {
				var file graphdoc.File
				if isParsed := bytes.Contains(line, []byte(`"class":"source`)) && !bytes.Contains(line, []byte(`"skipped":`)); !isParsed &&
					json.Unmarshal(bytes.TrimRight(line, ",\r\n"), &file) == nil {
					listed = append(listed, file)
				}
			}
		}
		for _, file := range listed {
			if isSource := strings.HasPrefix(file.Class, "source"); !isSource || file.Skipped != "" {
				files = append(files, model.UnparsedFile{Path: file.Path, IsSource: isSource})
			}
		}
		return files
	}
	return &model.View{Index: x, Options: manifest.Options, Languages: manifest.Languages, Unparsed: unparsed, Built: func(path string, content fingerprint.Digest) bool {
		digest := content.String()
		same := func(file graphdoc.File) bool { return file.Path == path && file.Digest == digest }
		if len(manifest.Files) > 0 {
			return slices.ContainsFunc(manifest.Files, same)
		}
		// Each file has a line, and decoding them all would cost more than the query.
		for line := range bytes.Lines(text()) {
			if bytes.Contains(line, []byte(digest)) {
				var file graphdoc.File
				if json.Unmarshal(bytes.TrimRight(line, ",\r\n"), &file) == nil && same(file) {
					return true
				}
			}
		}
		return false
	}}
}

// readHead reads a manifest up to its list of files, which is nearly all of it.
func readHead(out string) (*graphdoc.Manifest, error) {
	file, err := os.Open(filepath.Join(out, graphdoc.ManifestName))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	const maxHead = 1 << 20
	var head []byte
	for lines := bufio.NewScanner(io.LimitReader(file, maxHead)); lines.Scan(); {
		head = append(head, lines.Bytes()...)
		if !bytes.HasSuffix(head, []byte(`  "files": [`)) {
			continue
		}
		var manifest graphdoc.Manifest
		if json.Unmarshal(append(head, "]}"...), &manifest) == nil && manifest.Schema == graphdoc.ManifestSchema {
			return &manifest, nil
		}
	}
	return graphdoc.ReadManifest(out) // it was reformatted, or this says what is wrong
}
