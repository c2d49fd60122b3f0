// Package rules decides which paths of a tree are scanned.
//
// It never touches the disk. Its caller goes down the tree, hands each folder's
// ignore files to a [Scope], and asks that scope about the folder's entries. So
// the same rules can serve a working tree, an index and a commit.
//
// Git's rules, .compassignore and --exclude are three filters in a row: a "!" in
// one of them can't bring back what another left out.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/ignore"
)

// The names of the files that steer a scan.
const (
	GitName           = ".git"
	GitignoreName     = ".gitignore"
	CompassignoreName = ".compassignore"
	AttributesName    = ".gitattributes"
	VirtualEnvName    = "pyvenv.cfg"
)

// A Tracker knows the files of a git repository.
type Tracker interface {
	// Tracks takes a slash path from the repository's top. With a final slash, it
	// asks about a submodule there or any file below.
	Tracks(path string) bool
}

// Settings hold for a whole scan.
type Settings struct {
	// Lead is the root's path from the top of its repository, with a final slash.
	// It is empty if the root is the top, or in no repository.
	Lead string
	// Generated lists folders by their slash path from the root.
	Generated []string
	Exclude   ignore.List
}

// CompileExclude reads the patterns of --exclude.
func CompileExclude(patterns []string) (ignore.List, error) {
	var list ignore.List
	for _, text := range patterns {
		pattern, err := CompileOption(text)
		if err != nil {
			return nil, err
		}
		pattern.Source = "--exclude"
		list = append(list, pattern)
	}
	return list, nil
}

// CompileOption reads a pattern that is given in an option.
func CompileOption(text string) (ignore.Pattern, error) {
	if strings.HasPrefix(text, "./") { // as a shell completes it
		text = text[1:]
	}
	pattern, ok := ignore.Compile(text)
	if !ok {
		return pattern, fmt.Errorf("pattern %q is empty, or has an unclosed [ or a final \\", text)
	}
	return pattern, nil
}

// A Scope holds the rules in force in one folder. It is a value: deriving the
// scope of a folder below leaves it as it was.
type Scope struct {
	settings *Settings
	// depth is the length of the folder's path from the top, with its final slash.
	depth        int
	git, compass *layer
	// ignoredBy is the git pattern that matched this folder or one above it. Only
	// tracked files count here, whatever a deeper .gitignore says.
	ignoredBy    *ignore.Pattern
	tracker      Tracker
	trackerDepth int
	caseless     bool // git's rules ignore case
	attributes   *attributeLayer
}

// A layer is one ignore file, in a chain from the innermost outwards.
type layer struct {
	list  ignore.List
	depth int
	outer *layer
}

// excludes returns the pattern that leaves out a path from the top, or nil.
func (l *layer) excludes(path string, isFolder bool) *ignore.Pattern {
	for ; l != nil; l = l.outer {
		if pattern := l.list.Match(path[l.depth:], isFolder); pattern != nil {
			if pattern.Negated {
				return nil
			}
			return pattern
		}
	}
	return nil
}

// Top returns the scope of the folder where settings.Lead starts.
func Top(settings *Settings) Scope { return Scope{settings: settings} }

// StartRepository makes the folder the top of a repository, in which the git
// rules of any enclosing one no longer hold.
func (s *Scope) StartRepository(tracker Tracker, caseless bool) {
	s.git, s.ignoredBy, s.attributes = nil, nil, nil
	s.tracker, s.trackerDepth, s.caseless = tracker, s.depth, caseless
}

// AddGitignore adds git patterns for the folder, which win over earlier ones.
func (s *Scope) AddGitignore(list ignore.List) {
	if s.caseless {
		list = list.Caseless()
	}
	s.git = &layer{list, s.depth, s.git}
}

// AddCompassignore adds the patterns of the folder's .compassignore.
func (s *Scope) AddCompassignore(list ignore.List) { s.compass = &layer{list, s.depth, s.compass} }

// Approach moves one folder down Lead, to a path from the top. The user named
// the root, so it is entered whatever the verdict on it is.
func (s Scope) Approach(path string) Scope {
	if s.ignoredBy == nil {
		s.ignoredBy = s.git.excludes(path, true)
	}
	s.depth = len(path) + 1
	return s
}

// GitIgnored says why only tracked files count in this folder, if that is so.
func (s *Scope) GitIgnored() Verdict { return Verdict{pattern: s.ignoredBy} }

// A Verdict says why a path is left out. The zero Verdict lets it in.
type Verdict struct {
	reason  string
	pattern *ignore.Pattern
}

// LeftOut reports whether the path is left out.
func (v Verdict) LeftOut() bool { return v != Verdict{} }

func (v Verdict) String() string {
	switch p := v.pattern; {
	case p == nil:
		return v.reason
	case p.Line == 0:
		return fmt.Sprintf("matches %s %s", p.Source, p.Text)
	default:
		return fmt.Sprintf("matches %s:%d: %s", p.Source, p.Line, p.Text)
	}
}

// File judges a file or link in the scope's folder, by its path from the root.
func (s *Scope) File(path string) Verdict {
	verdict, _ := s.judge(path, false)
	return verdict
}

// Folder judges a folder in the scope's folder, and returns the scope within it.
// The caller still has to look there for [VirtualEnvName].
func (s *Scope) Folder(path string) (Scope, Verdict) {
	verdict, ignoredBy := s.judge(path, true)
	inner := *s
	inner.depth, inner.ignoredBy = len(s.settings.Lead)+len(path)+1, ignoredBy
	return inner, verdict
}

func (s *Scope) judge(path string, isFolder bool) (verdict Verdict, ignoredBy *ignore.Pattern) {
	if reason := s.settings.alwaysLeftOut(path, isFolder); reason != "" {
		return Verdict{reason: reason}, nil
	}
	// Git's rules come last because they alone may have to read the index.
	fromTop := s.settings.Lead + path
	if pattern := s.compass.excludes(fromTop, isFolder); pattern != nil {
		return Verdict{pattern: pattern}, nil
	}
	if pattern := s.settings.Exclude.Match(path, isFolder); pattern != nil && !pattern.Negated {
		return Verdict{pattern: pattern}, nil
	}
	if ignoredBy = s.ignoredBy; ignoredBy == nil {
		ignoredBy = s.git.excludes(fromTop, isFolder)
	}
	if ignoredBy != nil && !s.tracks(fromTop, isFolder) {
		return Verdict{pattern: ignoredBy}, nil
	}
	return Verdict{}, ignoredBy
}

func (s *Scope) tracks(fromTop string, isFolder bool) bool {
	if isFolder {
		fromTop += "/"
	}
	return s.tracker != nil && s.tracker.Tracks(fromTop[s.trackerDepth:])
}

func (s *Settings) alwaysLeftOut(path string, isFolder bool) (reason string) {
	switch name := path[strings.LastIndexByte(path, '/')+1:]; {
	case name == GitName, isFolder && (name == "node_modules" || name == ".compass"):
		return "never scanned"
	case isFolder && (name == "compass-out" || path == "knowledge/codeindex" || slices.Contains(s.Generated, path)):
		return Generated
	}
	return ""
}

// Generated is why Compass's own output is left out.
const Generated = "generated by Compass"

// OutputMarks are the files that every output folder has.
var OutputMarks = [...]string{"GRAPH_REPORT.md", "graph.json", "manifest.json"}

// IsOutputFolder recognises, by the files in it, the output of a run with another --out.
func IsOutputFolder(has func(name string) bool) bool {
	return !slices.ContainsFunc(OutputMarks[:], func(name string) bool { return !has(name) })
}
