package detect

// This file applies what a repository's settings and its index say of the files on disk.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/rules"
)

// A checkout is the working tree of a repository, in a chain from the innermost outwards.
// A nil one stands for no repository.
type checkout struct {
	gitrepo.Repository
	// plainLinks holds the symbolic links that git wrote as files, by their paths from the root.
	plainLinks map[string]bool
	outer      *checkout
}

// hasWorktree reports whether a folder is a second copy of a repository that it lies in.
func (c *checkout) hasWorktree(folder string) bool {
	return c != nil && (c.HasWorktree(folder) || c.outer.hasWorktree(folder))
}

func (c *checkout) isPlainLink(slashPath string) bool { return c != nil && c.plainLinks[slashPath] }

// startRepository puts a repository's rules in force in a folder.
func (w *walker) startRepository(f *folder, repository gitrepo.Repository) error {
	config, err := repository.ReadConfig()
	w.addInputs(config.Inputs...)
	if err != nil && !w.tree.options.NoGitignore {
		return fmt.Errorf("can't tell what git ignores: %w; mend git's config, or scan all files with --no-gitignore", err)
	}
	key := slashFrom(w.root, repository.Top)
	tracker := gitrepo.NewTracker(repository, config, w.tree.previous.tracked[key], w.tree.request.Now())
	w.mutex.Lock()
	w.trackers[key] = tracker
	w.mutex.Unlock()
	w.addInputs(repository.Index(), repository.Exclude())
	f.scope.StartRepository(tracker, config.IgnoreCase)

	if !config.Bare { // the worktrees beside a bare repository are its only copies
		f.checkout = &checkout{repository, map[string]bool{}, f.checkout}
	}
	if !config.Bare && config.PlainLinks {
		for _, link := range tracker.Links() {
			f.checkout.plainLinks[slashFrom(w.root, filepath.Join(repository.Top, link))] = true
		}
	}
	// Git does without a file in a home folder that is closed to this user, as in a container.
	if _, err := os.Stat(config.ExcludesFile); config.ExcludesFile != "" && !errors.Is(err, fs.ErrPermission) {
		w.addInputs(config.ExcludesFile)
		if err := w.addNamedRuleFile(&f.scope, config.ExcludesFile, rules.GitignoreName, config.ExcludesFile); err != nil {
			return err
		}
	}
	return w.addRuleFile(&f.scope, repository.Exclude(), rules.GitignoreName)
}

// keepTracked saves what the indexes answered, for the next scan.
func (w *walker) keepTracked() {
	w.tree.tracked = gitrepo.Memo{}
	for key, tracker := range w.trackers {
		if answers, ok := tracker.Answers(); ok {
			w.tree.tracked[key] = answers
		} else if err := tracker.Err(); err != nil {
			w.warn(path.Join(key, rules.GitName),
				fmt.Sprintf("can't read git's index (%v), so a tracked file that git's rules match is left out", err))
		}
	}
}
