package engine

import "fmt"

// A Stage is one step of a build.
type Stage string

// The stages.
const (
	StageDetect   Stage = "detect"
	StageExtract  Stage = "extract"
	StageProject  Stage = "project"
	StageResolve  Stage = "resolve"
	StageMerge    Stage = "merge"
	StageAnalysis Stage = "analysis"
	StagePublish  Stage = "publish"
)

// Stages returns every stage, in the order in which they run.
func Stages() []Stage {
	return []Stage{StageDetect, StageExtract, StageProject, StageResolve, StageMerge, StageAnalysis, StagePublish}
}

// A Result describes a finished build.
type Result struct {
	Receipt Receipt
	// Out is the output folder, as an absolute path.
	Out string
	// Diagnostics are about the tree, so a warm build gives those of a clean one.
	Diagnostics []Diagnostic
	// Warnings are about this run, such as a cache that had to be rebuilt.
	Warnings []string
	// Explanations are filled in under Options.Explain.
	Explanations []Explanation
	// Differences are filled in under Options.Verify. Any at all is a bug in Compass.
	Differences []Difference
}

// A Receipt counts a build's work. Its JSON is what `compass update --json` prints.
type Receipt struct {
	Files  FileCounts     `json:"files"`
	Stages map[Stage]Work `json:"stages"`
	// Published is false where nothing had to be written.
	Published   bool `json:"published"`
	Nodes       int  `json:"nodes"`
	Links       int  `json:"links"`
	Diagnostics int  `json:"diagnostics"`
}

// FileCounts sorts the scanned files by how they changed since the last build.
// Total leaves out the deleted ones.
type FileCounts struct {
	Total     int `json:"total"`
	Added     int `json:"added"`
	Changed   int `json:"changed"`
	Renamed   int `json:"renamed"`
	Deleted   int `json:"deleted"`
	Unchanged int `json:"unchanged"`
}

// Work counts a stage's items: files for detect (computed means read), source
// files for extract, resolve and merge, ecosystems for project, the one graph
// for analysis, and pieces of artifacts for publish.
type Work struct {
	Computed     int   `json:"computed"`
	Reused       int   `json:"reused"`
	Milliseconds int64 `json:"ms"`
}

// A Diagnostic says why a file was skipped or only partly understood.
type Diagnostic struct {
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func (d Diagnostic) String() string {
	if d.Line == 0 {
		return d.Path + ": " + d.Message
	}
	return fmt.Sprintf("%s:%d: %s", d.Path, d.Line, d.Message)
}

// An Explanation names the input that made a stage do something, or the rule
// that made detect leave a path out.
type Explanation struct {
	Stage Stage `json:"stage"`
	// Subject is a path, an artifact or an ecosystem; empty for the whole stage.
	Subject string `json:"subject,omitempty"`
	Cause   string `json:"cause"`
}

func (e Explanation) String() string {
	if e.Subject == "" {
		return fmt.Sprintf("%s: %s", e.Stage, e.Cause)
	}
	return fmt.Sprintf("%s %s: %s", e.Stage, e.Subject, e.Cause)
}

// A Difference is an artifact that is not that of a clean build.
type Difference struct {
	Artifact string `json:"artifact"`
	// Extra holds lines that only the published file has, and Missing lines that
	// only the clean one has. Both are cut short; Omitted counts the rest.
	Extra   []string `json:"extra,omitempty"`
	Missing []string `json:"missing,omitempty"`
	Omitted int      `json:"omitted,omitempty"`
}
