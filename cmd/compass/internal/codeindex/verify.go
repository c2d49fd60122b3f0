package codeindex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin/probe"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/runner"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/snapshot"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/config"
)

// The states of a page and of a ref.
const (
	current = "current"
	changed = "changed"
	gone    = "gone"
)

// A Verification covers every published page.
type Verification struct {
	Pages   []Verified `json:"pages"`
	Current int        `json:"current"`
	Changed int        `json:"changed"`
	Gone    int        `json:"gone"`
	Notes   []string   `json:"notes,omitempty"`
	Next    string     `json:"next,omitempty"`
}

// Verified is one page, with those of its refs that no longer hold.
type Verified struct {
	Page   string     `json:"page"`
	Status string     `json:"status"`
	Refs   int        `json:"refs"`
	Stale  []StaleRef `json:"stale,omitempty"`
}

// A StaleRef is one that has changed or gone.
type StaleRef struct {
	Ref    string `json:"ref"`
	Status string `json:"status"`
	Why    string `json:"why"`
}

type pageHead struct {
	Collection, Kind, Unit string
	Sources                []struct{ Path string }
}

func splitPage(text string) (fields, body string) {
	rest, opens := strings.CutPrefix(text, "---\n")
	fields, body, closes := strings.Cut(rest, "\n---\n")
	if !opens || !closes {
		return "", text
	}
	return fields, body
}

func frontMatter(text string) (head pageHead, body string, err error) {
	fields, body := splitPage(text)
	err = yaml.Unmarshal([]byte(fields), &head)
	return head, body, err
}

// refsIn returns the distinct lines of a page's evidence comments. Code in a fence is users' text.
func refsIn(body string) (refs []string) {
	fence, inComment, seen := "", false, map[string]bool{}
	for line := range strings.Lines(body) {
		switch line = strings.TrimRight(line, " \t\n"); {
		case fence != "":
			if line == fence {
				fence = ""
			}
		case strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`"):
			fence = line[:len(line)-len(strings.TrimLeft(line, "`"))]
		case line == evidenceStart || line == evidenceEnd:
			inComment = line == evidenceStart
		case inComment && !seen[line]:
			refs, seen[line] = append(refs, line), true
		}
	}
	return refs
}

type verifier struct {
	*session
	result    *Verification
	published map[string]string
	sources   map[[2]string]*source               // by unit and folder; nil for one that is gone
	snapshots map[string]map[snapshot.Record]bool // by unit; nil for one that is not there
}

// Verify checks each ref of the published pages against their snapshot and today's code.
func (x *Index) Verify(ctx context.Context) (*Verification, error) {
	return step(ctx, x, func(s *session) (*Verification, error) {
		state, err := s.loadReview()
		if err = cmp.Or(s.checkMigrated(), err); err != nil {
			return nil, err
		}
		files, err := disk.Files(s.root, PagesFolder)
		if err != nil {
			return nil, err
		}
		v := verifier{s, &Verification{Pages: []Verified{}}, state.Snapshots, map[[2]string]*source{}, map[string]map[snapshot.Record]bool{}}
		for _, name := range files {
			if id, isPage := strings.CutSuffix(name, ".md"); isPage {
				if err := v.page(id); err != nil {
					return nil, fmt.Errorf("%s/%s: %w", PagesFolder, name, err)
				}
			}
		}
		if len(v.result.Pages) == 0 {
			return nil, stop("%s has no pages; `%s` and `%s` write them", PagesFolder, nextBuild, nextReview)
		}
		if stale := v.result.Changed + v.result.Gone; stale > 0 {
			v.result.Next = nextBuild
			return v.result, stop("%d of %d pages are out of date", stale, len(v.result.Pages))
		}
		return v.result, nil
	})
}

func (v *verifier) page(id string) error {
	data, err := disk.ReadFile(v.root, PagesFolder+"/"+id+".md")
	if err != nil {
		return err
	}
	text := string(detect.Text(data))
	if err := checkStamp(fieldsOf(id+".md", text)); err != nil {
		return err
	}
	head, body, err := frontMatter(text)
	if err != nil && strings.HasPrefix(text, "---\ncollection: "+collection) {
		return err
	} else if head.Collection != collection || head.Kind == "contents" {
		return nil
	}
	refs := refsIn(body)
	page, lost := Verified{Page: id, Status: current, Refs: len(refs)}, 0
	if len(refs) == 0 {
		page.Status, page.Stale = changed, []StaleRef{{Status: changed, Why: "it has no evidence"}}
	}
	for i, written := range refs {
		status, why, err := v.ref(&head, written)
		if err != nil {
			return err
		}
		if status == current {
			continue
		}
		if page.Stale = append(page.Stale, StaleRef{written, status, why}); status == gone {
			lost++
		}
		// The first ref of a symbol's or a package's page is its subject.
		if isSubject := i == 0 && (head.Kind == "symbol" || head.Kind == "package"); status == gone && isSubject || lost == len(refs) {
			page.Status = gone
		} else if page.Status != gone {
			page.Status = changed
		}
	}
	*map[string]*int{current: &v.result.Current, changed: &v.result.Changed, gone: &v.result.Gone}[page.Status]++
	v.result.Pages = append(v.result.Pages, page)
	return nil
}

func (v *verifier) ref(head *pageHead, written string) (status, why string, err error) {
	r, wellFormed := parseRef(written)
	if !wellFormed || r.source < 1 || r.source > len(head.Sources) {
		return changed, "it is not a ref to one of the page's sources", nil
	}
	module := head.Sources[r.source-1].Path
	s, err := v.source(head.Unit, module)
	if err != nil || s == nil {
		return gone, module + " is gone", err
	}
	hash, kind := "", r.kind
	switch {
	case r.file == "" && s.Package.Name == r.name:
		hash = s.Outline()
	case r.kind == fileKind && r.name == "":
		if text, err := v.repo.Read(r.file); err == nil {
			hash = plugin.Hash(text)
		}
	case r.file != "":
		for _, n := range s.files[plugin.Relative(s.Path, r.file)] { // of several with one name, any may be it
			if n.QualifiedName == r.name && hash != r.hash {
				hash, kind = n.Hash, n.Kind
			}
		}
	}
	if hash == "" && r.file != "" && s.isUnreadable(plugin.Relative(s.Path, r.file)) {
		return changed, "its file can't be parsed", nil
	} else if hash == "" {
		return gone, "it is not in the code", nil
	} else if hash != r.hash || kind != r.kind {
		return changed, "the code has changed", nil
	}
	records, err := v.records(head.Unit)
	if err == nil && records != nil && r.kind != fileKind && !records[snapshot.Record{Module: module, File: r.file, Name: r.name, Kind: r.kind, Hash: r.hash}] {
		return changed, "it is not in the snapshot that was reviewed", nil
	}
	return current, "", err
}

// isUnreadable says that a symbol may be in a file, though nothing found it there.
func (s *source) isUnreadable(name string) bool {
	file := s.File(name)
	return file != nil && file.Problem != "" ||
		slices.ContainsFunc(s.Unparsed, func(f plugin.File) bool { return f.Path == name }) ||
		slices.ContainsFunc(s.Findings, func(f probe.Finding) bool { return f.File.Path == name && f.File.Problem != "" })
}

// source extracts a module as its unit does, or as it stands if the config no longer has that.
func (v *verifier) source(unitName, module string) (*source, error) {
	key := [2]string{unitName, module}
	if s, known := v.sources[key]; known || !v.repo.HasFolder(module) {
		return s, nil
	}
	var u config.Unit
	if at := slices.IndexFunc(v.Config.Units, func(u config.Unit) bool { return u.Name == unitName }); at >= 0 {
		u = v.Config.Units[at]
	}
	if err := v.mayRun(config.Words(u.Plugin)); err != nil {
		return nil, UsageError{err}
	}
	m, err := v.module(&u, module)
	if errors.Is(err, runner.ErrNoEntry) { // its symbols may still be there
		u.Entries, u.Scan = nil, true
		m, err = v.module(&u, module)
	}
	if err != nil {
		return nil, err
	}
	v.sources[key] = newSource(m)
	return v.sources[key], nil
}

func (v *verifier) records(unit string) (map[snapshot.Record]bool, error) {
	if records, known := v.snapshots[unit]; known {
		return records, nil
	}
	v.snapshots[unit] = nil
	id := snapshotOf(unit, v.published[unit])
	var stored *snapshot.Snapshot
	err := fs.ErrNotExist
	if id.Check() == nil {
		stored, err = snapshot.Read(v.root, id.SourceSlug, id.SnapshotID)
	}
	if errors.Is(err, fs.ErrNotExist) {
		v.result.Notes = append(v.result.Notes, fmt.Sprintf("the snapshot of %q is not here, so its pages were checked against the code alone", unit))
		return nil, nil
	}
	var all []snapshot.Record
	if err == nil {
		all, err = stored.Records()
	}
	if errors.Is(err, snapshot.ErrNewer) {
		return nil, fmt.Errorf("%s: %w", id.Path(), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; delete that folder, and `%s` captures it again", id.Path(), err, nextReview)
	}
	v.snapshots[unit] = make(map[snapshot.Record]bool, len(all))
	for _, record := range all {
		v.snapshots[unit][record] = true
	}
	return v.snapshots[unit], nil
}
