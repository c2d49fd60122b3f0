package runner

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/snapshot"
	"github.com/compass-graph/compass/engine"
)

type progress struct {
	Type   string `json:"type"`
	Phase  string `json:"phase"`
	Module string `json:"module_name,omitempty"`
	Done   int    `json:"done"`
	Total  int    `json:"total"`
}

type moduleError struct {
	Type  string `json:"type,omitempty"`
	Name  string `json:"module_name"`
	Path  string `json:"module_path"`
	Error string `json:"error"`
}

type moduleResult struct {
	Name    string         `json:"module_name"`
	Path    string         `json:"module_path"`
	Entries []string       `json:"entryFiles"`
	Notes   []string       `json:"notes,omitempty"`
	Result  *plugin.Result `json:"result"`
}

type extraction struct {
	Modules []moduleResult `json:"modules"`
	Errors  []moduleError  `json:"errors"`
}

type summary struct {
	Type       string             `json:"type"`
	Extraction extraction         `json:"extraction"`
	Snapshot   *snapshot.Snapshot `json:"snapshot"`
}

// Failure returns the last event of a run that failed.
func Failure(err error) any {
	return struct {
		Type    string `json:"type"`
		Code    string `json:"code"`
		Message string `json:"message"`
	}{"error", "runner-failed", err.Error()}
}

// Run serves a request. Unless it fails, the last event that it emits is the summary.
func (q *Request) Run(ctx context.Context, options engine.Options, toolchain string, emit func(event any)) error {
	emit(progress{"progress", "scanning", "", 0, len(q.jobs)})
	var done extraction
	var modules []snapshot.Module
	var commit string
	err := Open(ctx, options, func(r *Repository) error {
		checkout := r.Checkout(ctx, q.commit)
		done, modules, commit = extraction{[]moduleResult{}, []moduleError{}}, nil, checkout.Commit
		for i, job := range q.jobs {
			name := cmp.Or(job.Name, job.Path)
			emit(progress{"progress", "parsing", name, i, len(q.jobs)})
			m, err := q.extract(ctx, r, job)
			if failure := r.Failure(ctx); failure != nil {
				return failure
			} else if err != nil {
				done.Errors = append(done.Errors, moduleError{"", name, job.Path, err.Error()})
				emit(moduleError{"module_error", name, job.Path, err.Error()})
				continue
			}
			captured := m.Captured(cmp.Or(job.Name, m.Package.Name), checkout)
			modules = append(modules, captured)
			captured.Result.Meta.ExtractedAt = time.Now().UTC().Format(time.RFC3339)
			result := moduleResult{captured.Name, m.Path, []string{}, m.notes(), &captured.Result}
			for _, entry := range m.Entries.Files {
				result.Entries = append(result.Entries, path.Join(m.Path, entry))
			}
			done.Modules = append(done.Modules, result)
		}
		return nil
	})
	if err != nil {
		return err
	}
	emit(progress{"progress", "uploading", "", len(q.jobs), len(q.jobs)})
	identity := q.identity
	if identity.Toolchain == nil {
		identity.Toolchain = toolchain
	}
	input := snapshot.Input{Commit: commit, PathFilter: q.filter}
	for _, failed := range done.Errors {
		input.Failed = append(input.Failed, failed.Path)
	}
	emit(summary{"summary", done, snapshot.New(identity, input, modules)})
	return nil
}

func (q *Request) extract(ctx context.Context, r *Repository, job Job) (*Module, error) {
	if q.filter != nil {
		job.Include = func(name string) bool { return q.filter.Match(path.Join(job.Path, name)) != "" }
	}
	m, err := r.Extract(ctx, job)
	if err == nil && m.Meta.PluginID == "" {
		if m.Meta.PluginID = "probes"; len(m.Files) == 0 {
			return nil, errors.New("no plugin can handle this source")
		}
	}
	if err == nil && q.filter != nil && len(m.Files) == 0 {
		m.Entries.Notes = append(slices.Clip(m.Entries.Notes), "pathFilter leaves none of its source files")
	}
	return m, err
}

// notes say what the result lacks.
func (m *Module) notes() []string {
	notes := m.Entries.Notes
	for _, file := range m.Unparsed {
		notes = append(notes, "nothing could parse "+path.Join(m.Path, file.Path))
	}
	for _, finding := range m.Findings {
		if finding.File.Problem != "" {
			notes = append(notes, path.Join(m.Path, finding.File.Path)+": "+finding.File.Problem)
		}
	}
	return notes
}
