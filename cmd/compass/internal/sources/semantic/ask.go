package semantic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
)

// maxUnanswered is how many requests in a row the provider may fail before it is taken to be down.
const maxUnanswered = 8

// A task is one request, with those that a cut-off reply leads to.
type task struct {
	files []string
	do    func(context.Context) error
}

// runAll starts no task after a failure, unless the layer may be partial. It lets
// those under way finish, as they are paid for.
func (j *Job) runAll(ctx context.Context, tasks []task) (first error) {
	var group errgroup.Group
	group.SetLimit(j.MaxConcurrency)
	done := 0
	j.progress(done, len(tasks))
	for _, t := range tasks {
		group.Go(func() error {
			j.mutex.Lock()
			stopped := first != nil || ctx.Err() != nil
			err := errors.New("it was not sent, as the provider keeps failing")
			down := j.unanswered >= maxUnanswered
			if j.mutex.Unlock(); stopped {
				return nil
			} else if !down {
				err = t.do(ctx)
			}
			j.mutex.Lock()
			defer j.mutex.Unlock()
			if err != nil && first == nil && (isFatal(err) || !j.AllowPartial) {
				first = fmt.Errorf("%s: %w", describeFiles(t.files), err)
			}
			for _, file := range t.files {
				if err != nil {
					j.Failures[file] = err.Error()
				}
			}
			done++
			j.progress(done, len(tasks))
			return nil
		})
	}
	_ = group.Wait() // failures are in first
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return first
}

// isFatal knows the errors after which every request would be in vain.
func isFatal(err error) bool {
	_, notKept := errors.AsType[errNotKept](err)
	_, badKey := errors.AsType[provider.KeyError](err)
	return notKept || badKey
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[provider.Refusal](err)
	return refused
}

func (j *Job) progress(done, total int) {
	if j.Progress != nil {
		j.Progress(done, total)
	}
}

func describeFiles(files []string) string {
	if files = slices.Compact(slices.Clone(files)); len(files) > 1 {
		return fmt.Sprintf("%s and %d more", files[0], len(files)-1)
	}
	return files[0]
}

// count notes what a request cost, and refuses a reply that would carry the key into the layer.
func (j *Job) count(reply provider.Reply, err error) (provider.Reply, error) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.Usage.Requests++
	j.Usage.InputTokens += max(0, reply.Input)
	j.Usage.OutputTokens += max(0, reply.Output)
	j.unanswered++
	if _, bad := errors.AsType[remote.BadRequest](err); err == nil || bad || isRefusal(err) {
		j.unanswered = 0
		j.answered++
	}
	if err == nil && j.holdsKey(reply.Text) {
		err = errors.New("the reply holds the API key")
	}
	return reply, err
}

// request leaves the model room to think, and the estimate of its input room to be wrong.
func (j *Job) request(system, text string, schema map[string]any) provider.Request {
	return provider.Request{
		System: system, Text: text, Schema: schema,
		MaxInput: 2*max(j.TokenBudget, imageTokens) + 1024, MaxOutput: min(max(2*j.TokenBudget, 2048), 16000),
	}
}

func (j *Job) askAll(ctx context.Context, chunks [][]passage) error {
	tasks := make([]task, len(chunks))
	for i, chunk := range chunks {
		tasks[i].do = func(ctx context.Context) error { return j.ask(ctx, chunk) }
		for _, p := range chunk {
			tasks[i].files = append(tasks[i].files, p.bound.File)
		}
	}
	return j.runAll(ctx, tasks)
}

func (j *Job) ask(ctx context.Context, chunk []passage) (err error) {
	request := j.request(j.instructions(), present(chunk), factsSchema(j.itemLimit(chunk)))
	if chunk[0].isImage() {
		if request.Media, err = j.load(chunk[0].unit); err != nil {
			return err
		}
	}
	reply, err := j.count(j.Provider.Complete(ctx, request))
	if half := len(chunk) / 2; isRefusal(err) && j.AllowPartial && half > 0 { // so that only the document at fault is missing
		return cmp.Or(j.ask(ctx, chunk[:half]), j.ask(ctx, chunk[half:]))
	}
	if err != nil {
		return err
	}
	if reply.Truncated {
		return j.askInHalves(ctx, chunk)
	}
	found, err := validate(reply.Text, chunk)
	if err != nil {
		return err
	}
	answers := map[string]answer{}
	for i, p := range chunk {
		answers[p.key()] = answer{Facts: &found[i]}
	}
	return j.pending.put(answers)
}

func (j *Job) askInHalves(ctx context.Context, chunk []passage) error {
	if p := chunk[0]; len(chunk) == 1 {
		if p.end-p.start < minSplit {
			return errors.New("the reply was cut off at the token limit, and the passage can't be split further")
		}
		if err := j.pending.put(map[string]answer{p.key(): {Split: true}}); err != nil {
			return err
		}
		chunk = p.halves()
	}
	if err := j.ask(ctx, chunk[:len(chunk)/2]); err != nil {
		return err
	}
	return j.ask(ctx, chunk[len(chunk)/2:])
}

// untranscribed gives each recording the transcript that is kept for it, and returns the others.
func (j *Job) untranscribed() (rest []*unit) {
	for _, u := range j.units {
		if u.facts != nil || !u.isRecording() {
			continue
		}
		answer, found := j.pending.get(u.content)
		if u.text = answer.Transcript; !found {
			rest = append(rest, u)
		} else if answer.Refused != "" {
			j.skipped[u.bound.File] = answer.Refused
			u.facts = new(facts) // so that it is not transcribed again
		}
	}
	return rest
}

func (j *Job) transcribeAll(ctx context.Context) error {
	var tasks []task
	for _, u := range j.untranscribed() {
		tasks = append(tasks, task{[]string{u.bound.File}, func(ctx context.Context) error { return j.transcribe(ctx, u) }})
	}
	defer j.untranscribed()
	return j.runAll(ctx, tasks)
}

func (j *Job) transcribe(ctx context.Context, u *unit) error {
	recording, err := j.load(u)
	if err != nil {
		return err
	}
	reply, err := j.count(j.Provider.Transcribe(ctx, recording))
	if err != nil {
		return err
	}
	if reply.Truncated {
		return errors.New("the transcript was cut off at the token limit")
	}
	result := answer{Transcript: reply.Text}
	if err := j.checkText(reply.Text); err != nil {
		result = answer{Refused: err.Error()}
	}
	return j.pending.put(map[string]answer{u.content: result})
}
