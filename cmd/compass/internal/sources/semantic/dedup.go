package semantic

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// A sighting is a concept as one file has it.
type sighting struct{ slug, file, kind string }

func compareSightings(a, b sighting) int {
	return slices.Compare([]string{a.slug, a.file, a.kind}, []string{b.slug, b.file, b.kind})
}

// A deduper decides which sightings are one concept. A name is never enough: they
// must also be of one kind, and be described in the same words or lead to the same
// code. The rest are ties, which stay apart unless the model has joined them.
type deduper struct {
	profile  string
	concepts map[sighting]concept // those of current versions
	all      []sighting
	leaders  map[sighting]sighting
	// earlier has the decisions of previous runs, and decisions those that this layer rests on.
	earlier, decisions map[string]bool
}

type layerData struct {
	Same map[string]bool `json:"same"`
}

func sightingOf(v *version, c concept) sighting {
	return sighting{layer.Slug(c.Name), v.bound.File, c.Kind}
}

func (c concept) wording() string { return layer.Slug(strings.TrimRight(c.Description, ".")) }

func decisionsIn(previous json.RawMessage) map[string]bool {
	var data layerData
	_ = json.Unmarshal(previous, &data) // at worst, they are asked again
	return data.Same
}

func newDeduper(versions []*version, earlier map[string]bool, profile string) *deduper {
	d := &deduper{profile: profile, concepts: map[sighting]concept{}, leaders: map[sighting]sighting{}, earlier: earlier, decisions: map[string]bool{}}
	firstWith := map[[4]string]sighting{}
	meet := func(s sighting, sort, trait string) {
		key := [4]string{s.slug, s.kind, sort, trait}
		if other, known := firstWith[key]; known {
			d.join(other, s)
		} else if trait != "" {
			firstWith[key] = s
		}
	}
	for _, v := range versions {
		byName := v.sightings()
		for _, c := range v.Concepts {
			s := sightingOf(v, c)
			if d.all = append(d.all, s); !v.current {
				continue
			}
			if _, known := d.concepts[s]; !known {
				d.concepts[s] = c
			}
			meet(s, "description", c.wording())
		}
		for _, l := range v.Links {
			if s, known := byName[layer.Slug(l.Source)]; v.current && known && l.TargetType == "code" {
				meet(s, "code", l.Target)
			}
		}
	}
	for _, v := range versions { // so that a concept keeps its ID when a rename is undone
		for _, c := range v.Concepts {
			s := sightingOf(v, c)
			if now, known := firstWith[[4]string{s.slug, s.kind, "description", c.wording()}]; known && !d.isCurrent(s) {
				d.leaders[s] = now
			}
		}
	}
	slices.SortFunc(d.all, compareSightings)
	d.all = slices.Compact(d.all)
	return d
}

func (d *deduper) leader(s sighting) sighting {
	for next, led := d.leaders[s]; led; next, led = d.leaders[s] {
		s = next
	}
	return s
}

// join lets the least sighting lead, so that the order of joins leaves no trace.
func (d *deduper) join(a, b sighting) {
	if a, b = d.leader(a), d.leader(b); compareSightings(a, b) < 0 {
		d.leaders[b] = a
	} else if a != b {
		d.leaders[a] = b
	}
}

func (d *deduper) isCurrent(s sighting) bool {
	_, current := d.concepts[s]
	return current
}

// namesakes lists, for each name, the leaders of the current concepts that have it.
func (d *deduper) namesakes() map[string][]sighting {
	groups := map[string][]sighting{}
	for _, s := range d.all {
		if d.isCurrent(s) && d.leader(s) == s {
			groups[s.slug] = append(groups[s.slug], s)
		}
	}
	return groups
}

// ids gives a concept the ID of its name alone, unless that is contested. One of
// an earlier version contests only a name that no current concept has.
func (d *deduper) ids() map[sighting]string {
	ids, groups := map[sighting]string{}, d.namesakes()
	for _, s := range d.all {
		if len(groups[s.slug]) == 0 || !d.isCurrent(groups[s.slug][0]) {
			groups[s.slug] = append(groups[s.slug], s)
		}
	}
	for _, s := range d.all {
		leader := d.leader(s)
		if ids[s] = "concept:" + s.slug; !slices.Equal(groups[s.slug], []sighting{leader}) {
			ids[s] += "~" + leader.kind + "@" + graphdoc.FileID(leader.file)
		}
	}
	return ids
}

func (d *deduper) data() json.RawMessage {
	if len(d.decisions) == 0 {
		return nil
	}
	return json.RawMessage(toJSON(layerData{d.decisions}))
}

// A tie is two concepts of one name.
type tie struct {
	ID     int     `json:"id"`
	First  concept `json:"first"`
	Second concept `json:"second"`
	a, b   sighting
	key    string
}

const (
	// maxRivals bounds the ties of a name that every document uses.
	maxRivals   = 4
	tiesAtATime = 10
)

func (d *deduper) ties() (ties []tie) {
	groups := d.namesakes()
	for _, slug := range slices.Sorted(maps.Keys(groups)) {
		for i, b := range groups[slug] {
			for _, a := range groups[slug][:min(i, maxRivals)] {
				t := tie{First: d.concepts[a], Second: d.concepts[b], a: a, b: b}
				t.First.Line, t.Second.Line = 0, 0
				t.key = fingerprint.For("tie").Text("profile", d.profile).Text("pair", toJSON(t)).Key().String()[:32]
				ties = append(ties, t)
			}
		}
	}
	return ties
}

// breakTies applies the decisions that are stored, and under DedupLLM asks for the others.
func (j *Job) breakTies(ctx context.Context, d *deduper) error {
	decided := func(t tie) (same, known bool) {
		if same, known = d.earlier[t.key]; known {
			return same, true
		}
		answer, known := j.pending.get(t.key)
		return answer.Same, known
	}
	ties := d.ties()
	open := slices.DeleteFunc(slices.Clone(ties), func(t tie) bool {
		_, known := decided(t)
		return known || !j.DedupLLM
	})
	var tasks []task
	for batch := range slices.Chunk(open, tiesAtATime) {
		t := task{do: func(ctx context.Context) error { return j.askTies(ctx, batch) }}
		for _, each := range batch {
			t.files = append(t.files, each.b.file)
		}
		tasks = append(tasks, t)
	}
	if err := j.runAll(ctx, tasks); err != nil {
		return err
	}
	for _, t := range ties {
		if same, known := decided(t); known {
			if d.decisions[t.key] = same; same {
				d.join(t.a, t.b)
			}
		}
	}
	return nil
}

func (j *Job) askTies(ctx context.Context, ties []tie) error {
	for i := range ties {
		ties[i].ID = i + 1
	}
	reply, err := j.count(j.Provider.Complete(ctx, j.request(tiesPrompt, toJSON(map[string]any{"pairs": ties}), tiesSchema())))
	if err != nil {
		return err
	}
	if half := len(ties) / 2; reply.Truncated && half > 0 {
		return errors.Join(j.askTies(ctx, ties[:half]), j.askTies(ctx, ties[half:]))
	}
	var verdicts struct {
		Pairs []struct {
			ID   int
			Same bool
		}
	}
	if err := decode(reply.Text, tiesSchema(), &verdicts); err != nil {
		return err
	}
	answers := map[string]answer{}
	for _, t := range ties { // one that is passed over is in doubt
		answers[t.key] = answer{}
	}
	for _, v := range verdicts.Pairs {
		if v.ID >= 1 && v.ID <= len(ties) {
			answers[ties[v.ID-1].key] = answer{Same: v.Same}
		}
	}
	return j.pending.put(answers)
}
