package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/tree/project"
)

// The usual timings of a watch.
const (
	DefaultDebounce = 150 * time.Millisecond
	DefaultPoll     = time.Second
)

// WatchOptions say what to watch and whom to tell. Only Options is required. The
// functions are called one at a time.
type WatchOptions struct {
	// Options is called before each build. An error from it fails that build.
	// Force counts until one has succeeded. A root that may be removed and made
	// again has to be absolute.
	Options func() (Options, error)
	// Inputs lists the files that Options reads, present or not.
	Inputs []string

	// Debounce is how long changes must pause before a build is published; by
	// default DefaultDebounce.
	Debounce time.Duration
	// Poll, if positive, is the rest between scans, which then take the place of the
	// system's events. Where those give out, Watch polls at DefaultPoll, with a Notice.
	Poll time.Duration

	// Built gets the result or the error of the first build, of one that fails or
	// follows a failure, and of one that has news. That a file of an unsupported
	// kind came or went is published, but is no news.
	Built func(*Result, error)
	// Idle is called when building has paused: the time to give memory back.
	Idle func()
}

// Watch builds, and then builds again whenever that may change the output, until
// ctx is done. It holds the output folder only during a build. It returns an
// error only if the options are unusable from the start.
func Watch(ctx context.Context, options WatchOptions) error {
	return realHost().watch(ctx, options, watch.Native())
}

func (h host) watch(ctx context.Context, options WatchOptions, system watch.System) (err error) {
	if options.Options == nil || options.Debounce < 0 || options.Poll < 0 {
		return invalid("a watch needs options to build with, and no negative debounce or poll")
	}
	w := &watcher{host: h, WatchOptions: options}
	defer w.session.forget()
	if w.options, err = w.load(); err != nil {
		return err
	}
	watch.Run(ctx, w, watch.Config{
		Debounce: cmp.Or(options.Debounce, DefaultDebounce), Poll: options.Poll, Fallback: DefaultPoll, System: system,
		Notice: func(message string) {
			if w.options.Notice != nil {
				w.options.Notice(message)
			}
		},
		Idle: func() {
			w.session.shrink()
			if w.Idle != nil {
				w.Idle()
			}
		},
	})
	return nil
}

// A watcher is a watch.Target.
type watcher struct {
	host
	WatchOptions
	session session
	options Options // those of the last scan, completed
	named   string  // the root, before its links were followed

	tree     *detect.Tree
	snapshot *detect.Snapshot
	outside  []string // what the projects and layers read beyond the snapshot

	succeeded bool   // once
	failure   string // of the last build
	warnings  []string
}

func (w *watcher) load() (Options, error) {
	options, err := w.Options()
	if err != nil {
		return options, err
	}
	if options.Staged {
		return options, invalid("only the files on disk can be watched, not the staged ones")
	}
	if w.named, err = filepath.Abs(options.Root); err != nil {
		return options, failure(StageDetect, err)
	}
	options.Force = options.Force && !w.succeeded
	err = options.complete()
	return options, err
}

func (w *watcher) cache() cacheFolder { return cacheOf(w.options.Out) }

func (w *watcher) Build(ctx context.Context, proceed func() error, retry bool) watch.Outcome {
	var last *run
	var result *Result
	options, err := w.load()
	if err == nil {
		h, unverified := w.host, options
		h.ran, unverified.Verify = func(r *run) { last = r }, false
		h.before = func(operation, path string) (err error) {
			if operation == "rename" || operation == "remove" {
				err = proceed()
			}
			if err == nil && w.before != nil {
				err = w.before(operation, path)
			}
			return err
		}
		w.session.host = h
		result, err = w.session.build(ctx, unverified)
	}
	if proceed() != nil {
		return watch.Failed
	}
	if last != nil && last.tree != nil {
		w.remember(last, options)
	}

	news := err != nil || !w.succeeded || w.failure != "" || result.Receipt.Published && !last.onlyListed() ||
		len(result.Warnings) > 0 && !slices.Equal(result.Warnings, w.warnings)
	if err == nil && news && options.Verify {
		result.Differences, err = w.differences(ctx)
	}
	if err == nil {
		w.succeeded, w.failure, w.warnings = true, "", result.Warnings
	} else {
		news = !retry || err.Error() != w.failure
		result, w.failure = nil, err.Error()
	}
	if news && w.Built != nil && ctx.Err() == nil {
		w.Built(result, err)
	}
	switch {
	case err != nil:
		return watch.Failed
	case result.Receipt.Published:
		return watch.Published
	}
	return watch.Unchanged
}

func (w *watcher) remember(r *run, options Options) {
	w.options, w.tree = options, r.tree
	if r.next.Snapshot == nil {
		return
	}
	w.snapshot, w.outside = r.next.Snapshot, r.next.Layers.Watched(options.Root)
	for _, record := range r.next.Projects {
		w.outside = append(w.outside, record.Inputs(project.Tree{Root: options.Root, Snapshot: w.snapshot})...)
	}
}

// onlyListed reports whether all that a published run did was to list other
// unsupported files, such as an editor's swap file.
func (r *run) onlyListed() bool {
	before, after := r.previous, r.next
	counts := r.log.result.Receipt.Files
	if counts.Added+counts.Deleted == 0 || before.Options != after.Options || !before.Layout.Has(graphdoc.GraphName) ||
		before.Layout.Digest(graphdoc.GraphName) != after.Layout.Digest(graphdoc.GraphName) {
		return false
	}
	supported := func(s *detect.Snapshot) []detect.File {
		return slices.DeleteFunc(slices.Clone(s.Files), func(f detect.File) bool { return f.Class == detect.Unsupported })
	}
	return slices.EqualFunc(supported(r.published), supported(after.Snapshot), func(a, b detect.File) bool {
		return a.Path == b.Path && a.Digest == b.Digest && a.Skip == b.Skip
	})
}

// differences verifies the last build. Those that an edit since explains don't
// count: the next build is verified in its turn.
func (w *watcher) differences(ctx context.Context) ([]Difference, error) {
	defer w.cache().share(ctx, nil)()
	differences, err := w.verify(ctx, w.options)
	if len(differences) > 0 {
		if status, err := w.inspect(ctx, w.options); err != nil || !status.Current || !status.Whole {
			return nil, err
		}
	}
	return differences, err
}

func (w *watcher) Changed(ctx context.Context) (bool, error) {
	r := newRun(w.host, w.options, w.cache())
	r.options.Explain, r.previous = false, &state.State{Snapshot: w.snapshot}
	snapshot, changes, err := r.rescan(ctx)
	if err == nil {
		w.tree, w.snapshot = r.tree, snapshot
	}
	return !changes.None(), err
}

func (w *watcher) Whole(ctx context.Context) bool {
	whole := func() bool {
		i := inspection{run: newRun(w.host, w.options, w.cache())}
		i.checkArtifacts()
		return i.status.Whole
	}
	if whole() {
		return true
	}
	defer w.cache().share(ctx, nil)() // another build may be halfway through its switch
	return whole()
}

func (w *watcher) View() watch.View {
	view := watch.View{
		Root: w.options.Root, Tree: w.tree,
		ScanInputs:  project.Above(w.options.Root, ".git"),
		BuildInputs: slices.Concat([]string{w.named, w.options.Root, layerFolder(w.options.Root)}, w.Inputs, w.outside),
	}
	if w.tree != nil {
		view.ScanInputs = append(view.ScanInputs, w.tree.Inputs...)
	}
	for _, name := range [...]string{graphdoc.GraphName, graphdoc.ReportName, graphdoc.ViewerName, graphdoc.ManifestName, gitignoreName, gitattributesName} {
		view.Outputs = append(view.Outputs, filepath.Join(w.options.Out, name))
	}
	// A vault of notes counts as one: it has too many files to check at each turn.
	sidecars, _ := os.ReadDir(filepath.Join(w.options.Out, export.SidecarFolder)) // usually there are none
	for _, entry := range sidecars {
		view.Outputs = append(view.Outputs, filepath.Join(w.options.Out, export.SidecarFolder, entry.Name()))
	}
	return view
}
