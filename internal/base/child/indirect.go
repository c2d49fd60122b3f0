package child

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"
)

// Indirect calls a library that starts programs itself, and must give each one mark, a variable,
// in its environment. At the timeout, or when ctx ends, those programs are killed with their
// children before the library's own context ends. Without a Linux /proc, only that context ends.
func Indirect(ctx context.Context, timeout time.Duration, call func(ctx context.Context, mark string) error) error {
	ctx, stop := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("%w after %s", ErrTimeout, timeout))
	defer stop()
	mark := "COMPASS_CHILD=" + rand.Text()
	inner, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	spare := context.AfterFunc(ctx, func() {
		killMarked(mark)
		end()
	})
	err := call(inner, mark)
	if !spare() {
		<-inner.Done()
		return context.Cause(ctx)
	}
	return err
}
