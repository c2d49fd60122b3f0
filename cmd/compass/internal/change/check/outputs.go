package check

import (
	"errors"
	"maps"
	"math"
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/tree/config"
)

// outputs leaves out the manifest, whose digests change with line ends alone.
func (j *judge) outputs() (findings []Finding, err error) {
	if !j.options.CommitOutputs {
		return nil, nil
	}
	out, inside := j.repository.FromTop(j.options.Out)
	if !inside {
		return nil, nil
	}
	if j.After.Stored == nil && !j.configIsStaged() {
		j.pair.Warnings = append(j.pair.Warnings, config.FileName+" has unstaged changes, so only `check --staged` can judge the staged graph")
		return nil, nil
	}
	index := j.After.Stored
	if index == nil {
		if index, err = j.repository.Index(); err != nil {
			return nil, err
		}
	}
	expected, err := j.pair.Artifacts(index)
	if err != nil {
		return nil, err
	}
	if index.At(path.Join(out, graphdoc.ManifestName)) != nil {
		j.pair.Warnings = append(j.pair.Warnings, "of the files in "+out+", only graph.json merges; untrack the manifest, the report, the viewer and the exports with `git rm --cached`")
	}
	const remedy = "run `compass update --staged`, and stage what it writes"
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(expected))) {
		fromRoot, err := filepath.Rel(path.Join(".", index.Lead), path.Join(out, name))
		if err != nil {
			return nil, err
		}
		shown := filepath.ToSlash(fromRoot)
		data, staged, err := index.ReadFile(shown, math.MaxInt64-1)
		switch {
		case err != nil:
			return nil, err
		case !staged && name == graphdoc.GraphName:
			return []Finding{finding(shown, 1, "commit_outputs is set, but the graph is not staged; %s", remedy)}, nil
		case staged && fingerprint.Of(data) != expected[name] && fingerprint.Of(detect.Text(data)) != expected[name]:
			return []Finding{finding(shown, 1, "the staged graph is not that of the staged sources; %s", remedy)}, nil
		}
	}
	return nil, nil
}

// configIsStaged reports whether the working tree's options are the index's too.
func (j *judge) configIsStaged() bool {
	staged, _, err := Config(j.repository, j.options.Root, true)
	if _, malformed := errors.AsType[ConfigError](err); err != nil {
		return !malformed // a fault of the index itself is reported when it is read
	}
	staged.Check = j.settings.Check
	return reflect.DeepEqual(staged, j.settings)
}
