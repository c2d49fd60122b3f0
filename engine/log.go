package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

// A runLog gathers a Result, from any goroutine.
type runLog struct {
	explaining bool
	onProgress func(Progress)

	mutex    sync.Mutex
	result   Result
	progress Progress
}

func newRunLog(options Options) *runLog {
	l := &runLog{explaining: options.Explain, onProgress: options.Progress}
	l.result.Out, l.result.Receipt.Stages = options.Out, map[Stage]Work{}
	for _, stage := range Stages() {
		l.result.Receipt.Stages[stage] = Work{}
	}
	return l
}

func (l *runLog) warn(format string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.result.Warnings = append(l.result.Warnings, fmt.Sprintf(format, args...))
}

// warnOf reports a failure to store something, unless an interrupt caused it.
func (l *runLog) warnOf(ctx context.Context, what string, err error) {
	if err != nil && ctx.Err() == nil {
		l.warn("%s could not be updated: %v", what, err)
	}
}

func (l *runLog) explain(stage Stage, subject, cause string) {
	if l.explaining {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.result.Explanations = append(l.result.Explanations, Explanation{stage, subject, cause})
	}
}

// count records that a stage computed some of its total items.
func (l *runLog) count(stage Stage, computed, total int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	work := l.result.Receipt.Stages[stage]
	work.Computed, work.Reused = computed, max(total-computed, 0)
	l.result.Receipt.Stages[stage] = work
}

func (l *runLog) spend(stage Stage, spent time.Duration) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	work := l.result.Receipt.Stages[stage]
	work.Milliseconds += spent.Round(time.Millisecond).Milliseconds()
	l.result.Receipt.Stages[stage] = work
}

// begin announces the items of a stage, and step that one more is done.
func (l *runLog) begin(stage Stage, total int) {
	if l.onProgress != nil && total > 0 {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.progress = Progress{Stage: stage, Total: total}
		l.onProgress(l.progress)
	}
}

func (l *runLog) step() {
	if l.onProgress != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.progress.Done++
		l.onProgress(l.progress)
	}
}

func (l *runLog) finish() *Result {
	stages := Stages()
	slices.SortStableFunc(l.result.Explanations, func(a, b Explanation) int {
		return cmp.Or(slices.Index(stages, a.Stage)-slices.Index(stages, b.Stage), strings.Compare(a.Subject, b.Subject))
	})
	return &l.result
}
