package qualification

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

func (s *session) replay() error {
	var top, prefix, list string
	for _, query := range []struct {
		answer *string
		args   []string
	}{
		{&top, []string{"rev-parse", "--show-toplevel"}},
		{&prefix, []string{"rev-parse", "--show-prefix"}},
		{&list, []string{"rev-list", "--first-parent", "--reverse", "-n", strconv.Itoa(s.options.Replay), "HEAD", "--"}},
	} {
		var err error
		if *query.answer, err = s.git(s.options.Root, query.args...); err != nil {
			return err
		}
	}
	// A shared clone borrows the objects, and writes nothing to the original.
	clone := filepath.Join(s.scratch, "tree", filepath.Base(top))
	if _, err := s.git(s.scratch, "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", top, clone); err != nil {
		return err
	}
	s.tree = trial.Tree(trial.Tree(clone).Path(prefix))

	commits := strings.Fields(list)
	var steps []string
	for i, commit := range commits {
		s.announce("commit %d of %d", i+1, len(commits))
		steps = append(steps, "check out "+commit)
		if _, err := s.git(clone, "checkout", "--quiet", "--force", "--detach", commit); err != nil {
			return err
		}
		if err := os.MkdirAll(string(s.tree), 0o777); err != nil { // the root may be younger than the commit
			return err
		}
		if _, err := s.update(steps...); err != nil {
			return err
		}
		s.report.Commits++
	}
	return nil
}

// git runs without the variables that would point it at the user's own index or
// work tree, as they do inside a hook, and without the user's hooks.
func (s *session) git(dir string, args ...string) (string, error) {
	command := exec.CommandContext(s.ctx, "git", append([]string{"-C", dir, "-c", "core.hooksPath=" + os.DevNull}, args...)...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	}), "GIT_LFS_SKIP_SMUDGE=1")
	stdout, _, err := trial.Measure(command)
	return strings.TrimSuffix(string(stdout), "\n"), err
}
