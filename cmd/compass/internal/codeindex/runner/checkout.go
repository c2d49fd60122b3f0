package runner

import (
	"context"
	"strings"
	"time"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/child"
)

// A Checkout is what git knows of the working tree. Without git it is empty, and nothing is dirty.
type Checkout struct {
	Commit string
	// changed gives the module of each path that differs from the commit, and foreign
	// says that the commit is not HEAD.
	changed map[string]string
	foreign bool
}

// Checkout asks git. commit, if given, is the one that the caller takes the tree for.
func (r *Repository) Checkout(ctx context.Context, commit string) Checkout {
	git := func(arguments ...string) string {
		output, err := child.Run(ctx, child.Command{
			Program: "git", Args: append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, arguments...),
			Dir: r.Root, Timeout: time.Minute,
		})
		if err != nil {
			return ""
		}
		return string(output.Stdout)
	}
	lead, head, _ := strings.Cut(strings.TrimSuffix(git("rev-parse", "--show-prefix", "HEAD"), "\n"), "\n")
	if head == "" {
		return Checkout{Commit: commit}
	}
	c := Checkout{Commit: head, changed: map[string]string{}, foreign: !strings.HasPrefix(head, strings.ToLower(commit))}
	if commit != "" {
		c.Commit = commit
	}
	for entry := range strings.SplitSeq(git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", "."), "\x00") {
		name := strings.TrimPrefix(entry[min(len("XY "), len(entry)):], lead)
		if deleted := strings.Contains(entry[:min(2, len(entry))], "D"); name != "" && (r.Has(name) || deleted && !plugin.Within("knowledge", name)) {
			c.changed[name] = r.Owner(name)
		}
	}
	return c
}

// IsDirty reports whether a module differs from the commit.
func (c Checkout) IsDirty(folder string) bool {
	for name, owner := range c.changed {
		if plugin.Within(folder, name) && plugin.Within(owner, folder) {
			return true
		}
	}
	return c.foreign
}
