package engine

// DefaultMaxSourceBytes is the size past which a file is left out.
const DefaultMaxSourceBytes = 16 << 20

// Options say what to build. The zero value of each field is its default.
type Options struct {
	// Root is the folder to read; by default the current one.
	Root string
	// Out is the output folder; by default compass-out in Root.
	Out string

	// Exclude lists globs of paths to leave out.
	Exclude []string
	// NoGitignore scans what git's ignore rules would leave out.
	NoGitignore bool
	// MaxSourceBytes is by default DefaultMaxSourceBytes.
	MaxSourceBytes int64

	// NoCluster leaves out communities, and NoViz leaves out graph.html.
	NoCluster, NoViz bool
	// Resolution above the default of 1 gives smaller communities.
	Resolution float64
	// ExcludeHubs keeps nodes above this percentile of degree out of clustering.
	ExcludeHubs float64
	// CommitOutputs makes the output folder's .gitignore hide only machine state.
	CommitOutputs bool

	// Force ignores the cache.
	Force bool
	// MaxWorkers is by default the number of processors.
	MaxWorkers int
	// Explain fills in Result.Explanations.
	Explain bool
	// Verify also builds clean in a scratch folder, and fills in Result.Differences.
	Verify bool

	// Progress, if set, is told how far a stage is, and Notice why the build is
	// waiting. Calls come from any goroutine, one at a time.
	Progress func(Progress)
	Notice   func(message string)
}

// Progress says that Done of a stage's Total items are finished.
type Progress struct {
	Stage       Stage
	Done, Total int
}
