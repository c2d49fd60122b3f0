package graphdoc

// ManifestSchema names the format of manifest.json.
const ManifestSchema = "compass.manifest/1"

// The published set.
const (
	GraphName    = "graph.json"
	ReportName   = "GRAPH_REPORT.md"
	ViewerName   = "graph.html"
	ManifestName = "manifest.json"
)

// A Manifest describes one generation of the published set.
type Manifest struct {
	Schema    string                    `json:"schema"`
	Options   Options                   `json:"options"`
	Nodes     int                       `json:"nodes"`
	Links     int                       `json:"links"`
	Languages map[string]LanguageCounts `json:"languages"`
	Layers    map[string]LayerState     `json:"layers"`
	Artifacts map[string]Artifact       `json:"artifacts"`
	Files     []File                    `json:"files,omitempty"` // sorted by path
}

// Options are the settings that affect the output.
type Options struct {
	Exclude        []string `json:"exclude,omitempty"`
	Languages      []string `json:"languages,omitempty"` // each GLOB=LANGUAGE
	NoGitignore    bool     `json:"no_gitignore"`
	NoCluster      bool     `json:"no_cluster"`
	NoViz          bool     `json:"no_viz"`
	Resolution     float64  `json:"resolution"`
	ExcludeHubs    float64  `json:"exclude_hubs"` // a percentile; zero excludes nothing
	MaxSourceBytes int64    `json:"max_source_bytes"`
	CommitOutputs  bool     `json:"commit_outputs,omitempty"`
	Exports        []string `json:"exports,omitempty"` // the formats published as sidecars, sorted
}

// LanguageCounts sums the source files of one language.
type LanguageCounts struct {
	Files int        `json:"files"`
	Calls CallCounts `json:"calls"`
}

// CallCounts sorts call sites by what became of them.
type CallCounts struct {
	Resolved   int `json:"resolved"`
	External   int `json:"external"` // into a builtin or an outside package
	Ambiguous  int `json:"ambiguous"`
	Unresolved int `json:"unresolved"`
	// OutsideValues are calls on what an outside package returned or passed in. Their targets are
	// unknown too, but nearly always outside, so they don't count as Unresolved.
	OutsideValues int `json:"outside_values"`
}

// An Artifact is a published file.
type Artifact struct {
	Digest string `json:"digest"` // BLAKE3, in hex
	Size   int64  `json:"size"`
}

// A File is a scanned file.
type File struct {
	Path     string `json:"path"`
	Class    string `json:"class"` // source, manifest, document, ...
	Language string `json:"language,omitempty"`
	Digest   string `json:"digest,omitempty"`  // BLAKE3, in hex; absent if the file was not read
	Skipped  string `json:"skipped,omitempty"` // why it was left out
	Partial  string `json:"partial,omitempty"` // why only part of it was understood
}
