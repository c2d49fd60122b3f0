package resolve

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// A change is a path whose facts differ from those in the previous state.
type change struct {
	before *fileState // nil for a new file
	now    *file      // nil for one that is gone

	lostTags, gainedTags []eval.Tag
	// answers holds what the file now says differently, with the name concerned.
	answers map[eval.Question]string
}

// invalidate brings the offers and tags up to date, and returns the files to
// resolve, each with its cause.
func (t *tree) invalidate(ctx context.Context, old *state) ([]*file, error) {
	// A file asks a few hundred questions and offers a few dozen names; this keeps a shard to a few KB.
	if err := t.askers.grow(len(t.files) / 2); err != nil {
		return nil, err
	}
	if err := t.offers.grow(len(t.files) / 16); err != nil {
		return nil, err
	}
	if err := t.askers.apply(ctx, t.in.Workers); err != nil {
		return nil, err
	}
	if err := t.offers.apply(ctx, t.in.Workers); err != nil {
		return nil, err
	}

	changes := t.changes(old)
	anyKept := slices.ContainsFunc(old.files, func(before fileState) bool {
		f := t.byPath[before.path]
		return f != nil && f.cause == ""
	})
	err := inParallel(ctx, t.in.Workers, len(changes), func(i int) error { return t.compare(&changes[i], anyKept) })
	if err != nil {
		return nil, err
	}
	if err := t.offers.apply(ctx, t.in.Workers); err != nil {
		return nil, err
	}
	if err := t.markAskers(changes, old); err != nil {
		return nil, err
	}
	var stale []*file
	for i := range t.files {
		if t.files[i].cause != "" {
			stale = append(stale, &t.files[i])
		}
	}
	slices.SortStableFunc(stale, func(a, b *file) int { return b.effort - a.effort })
	return stale, nil
}

func (t *tree) changes(old *state) []change {
	var changes []change
	for i := range t.files {
		switch f := &t.files[i]; {
		case f.before == nil:
			f.cause = "it is new"
			changes = append(changes, change{now: f})
		case f.before.facts != f.facts || f.before.dialect != f.dialect:
			f.cause = "it changed"
			changes = append(changes, change{before: f.before, now: f})
		}
	}
	for i := range old.files {
		if t.byPath[old.files[i].path] == nil {
			changes = append(changes, change{before: &old.files[i]})
		}
	}
	return changes
}

// compare notes a change's offers and tags and, where some file keeps its result
// unless told otherwise, the answers that differ.
func (t *tree) compare(c *change, findAnswers bool) error {
	var offeredBefore, offeredNow []posting
	var surfaceBefore, surfaceNow map[eval.Question]eval.Answer
	if c.before != nil {
		unit, err := t.loadPrevious(c.before)
		if err != nil {
			return err
		}
		offeredBefore, c.lostTags = postingsOf(unit.Offers().Questions(), c.before.id), unit.Offers().Tags
		if findAnswers {
			surfaceBefore = eval.Surface(unit)
		}
	}
	if c.now != nil {
		unit := t.load(c.now)
		if unit == nil {
			return t.err()
		}
		offeredNow, c.gainedTags = postingsOf(unit.Offers().Questions(), c.now.id), unit.Offers().Tags
		if findAnswers {
			surfaceNow = eval.Surface(unit)
		}
	} else if err := t.record(c.before, nil); err != nil {
		return err
	}
	t.offers.change(offeredBefore, offeredNow)

	c.answers = map[eval.Question]string{}
	for q, before := range surfaceBefore {
		if now, ok := surfaceNow[q]; !ok || now.Digest != before.Digest {
			c.answers[q] = before.About
		}
	}
	for q, now := range surfaceNow {
		if _, ok := surfaceBefore[q]; !ok {
			c.answers[q] = now.About
		}
	}
	return nil
}

func (t *tree) loadPrevious(f *fileState) (*eval.Unit, error) {
	i := slices.IndexFunc(t.in.Languages, func(l *lang.Language) bool { return l.Dialect == f.dialect })
	if i < 0 {
		return nil, wire.ErrMalformed
	}
	loaded, err := t.in.Facts(f.facts)
	if err != nil {
		return nil, err
	}
	return eval.NewUnit(f.path, t.in.Languages[i].Name, loaded, t.in.Languages[i].Rules), nil
}

func (c *change) path() string {
	if c.now != nil {
		return c.now.path
	}
	return c.before.path
}

func (c *change) describe(name string) string {
	subject := c.path()
	if name != "" {
		subject = name + " in " + subject
	}
	switch {
	case c.before == nil:
		return fmt.Sprintf("it looked for %s, which is new", subject)
	case c.now == nil:
		return fmt.Sprintf("it looked up %s, which is gone", subject)
	}
	return fmt.Sprintf("it looked up %s, which changed", subject)
}

// markAskers gives a cause to each file that asked a question with a new answer.
func (t *tree) markAskers(changes []change, old *state) error {
	mark := func(q eval.Question, cause func() string) {
		postings, err := t.askers.lookUp(q)
		if err != nil {
			t.fail(err)
		}
		for _, p := range postings {
			if f := t.byID[p.id()]; f != nil && f.cause == "" {
				f.cause = cause()
			}
		}
	}
	for i := range changes {
		c := &changes[i]
		for _, q := range slices.Sorted(maps.Keys(c.answers)) {
			mark(q, func() string { return c.describe(c.answers[q]) })
		}
	}
	if len(old.files) > 0 {
		for _, path := range differences(old.others, t.in.Others) {
			mark(eval.AskOtherFile(path), func() string { return fmt.Sprintf("it looked for %s, which came or went", path) })
		}
	}
	flipped := t.retag(changes)
	for _, tag := range slices.SortedFunc(maps.Keys(flipped), compareTags) {
		mark(tag.Question, func() string { return flipped[tag].describe("the package") })
	}
	settings := hashSettings(t.in.Settings)
	for _, keys := range []map[string]uint64{old.settings, settings} {
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			if old.settings[key] != settings[key] {
				mark(eval.AskSetting(key), func() string { return fmt.Sprintf("it read the project setting %q, which changed", key) })
			}
		}
	}
	return t.err()
}

// differences returns what only one of two sorted lists has.
func differences(a, b []string) (only []string) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			a, b = a[1:], b[1:]
		case a[0] < b[0]:
			only, a = append(only, a[0]), a[1:]
		default:
			only, b = append(only, b[0]), b[1:]
		}
	}
	return slices.Concat(only, a, b)
}

// retag counts the tags anew, and returns those that have come or gone, each with
// a change that had a part in it.
func (t *tree) retag(changes []change) map[eval.Tag]*change {
	before := maps.Clone(t.tagCounts)
	flipped := map[eval.Tag]*change{}
	for i := range changes {
		c := &changes[i]
		for _, tag := range c.lostTags {
			t.tagCounts[tag]--
			flipped[tag] = c
		}
		for _, tag := range c.gainedTags {
			t.tagCounts[tag]++
			flipped[tag] = c
		}
	}
	maps.DeleteFunc(t.tagCounts, func(_ eval.Tag, count int) bool { return count <= 0 })
	maps.DeleteFunc(flipped, func(tag eval.Tag, _ *change) bool { return (before[tag] > 0) == (t.tagCounts[tag] > 0) })

	t.tags = make(map[eval.Question][]string, len(t.tagCounts))
	for tag := range t.tagCounts {
		t.tags[tag.Question] = append(t.tags[tag.Question], tag.Value)
	}
	for _, values := range t.tags {
		slices.Sort(values)
	}
	return flipped
}
