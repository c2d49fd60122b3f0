package semantic

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/compass-graph/compass/internal/base/human"
)

// ErrFruitless marks a run that gave nothing to store. Running it again as it is won't help.
var ErrFruitless = errors.New("the layer is left as it was")

// checkOutcome refuses a run that would only take facts away, or only add the mark "partial".
func (j *Job) checkOutcome(versions []*version) error {
	// An image is its own evidence, so its facts don't show that a model can read text.
	readText := slices.ContainsFunc(versions, func(v *version) bool { return v.fresh && v.FileType != "image" })
	var whole, fresh, kept, freshKept, dropped int
	for _, v := range versions {
		if !v.current {
			continue
		}
		whole++
		if readText && v.FileType == "image" {
			continue
		}
		kept += v.count()
		if v.fresh {
			fresh++
			freshKept += v.count()
			dropped += v.Dropped
		}
	}
	if len(j.Failures) > 0 && (whole == 0 || fresh == 0 && j.answered == 0) {
		file := slices.Min(slices.Collect(maps.Keys(j.Failures)))
		return fmt.Errorf("%s: %s; no file could be read, so %w", file, j.Failures[file], ErrFruitless)
	}
	if fresh == 0 || freshKept > 0 {
		return nil
	}
	// A few files may well have nothing to say, also after an edit. Dropped facts,
	// or nothing at all where there was something, point at the model.
	replaces := j.replacesFacts(versions)
	if dropped > 0 && (kept == 0 || replaces) || kept == 0 && replaces {
		err := fmt.Errorf("%s gave no supported fact for %s (%s dropped), so %w; try another --model",
			j.reader.Model, human.Count(fresh, "file"), human.Count(dropped, "fact"), ErrFruitless)
		return errors.Join(err, j.forgetReplies())
	}
	return nil
}

// replacesFacts reports whether the previous layer has any for a file that this run read.
func (j *Job) replacesFacts(versions []*version) bool {
	read := map[string]bool{}
	for _, v := range versions {
		if v.fresh {
			read[v.bound.File] = true
		}
	}
	for _, f := range j.previous.Fragments {
		if s, ok := storedIn(j.previous, &f); ok && read[f.File] && s.count() > 0 {
			return true
		}
	}
	return false
}

// forgetReplies lets the next run ask again, since the fault may lie with the server. Transcripts stay.
func (j *Job) forgetReplies() error {
	var keys []string
	for _, u := range j.units {
		for _, p := range j.leaves(u.passages) {
			keys = append(keys, p.key())
		}
	}
	return j.pending.forget(keys)
}

func (f *facts) count() int { return len(f.Concepts) + len(f.Links) + len(f.Groups) }
