package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/graph/outdiff"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

// The new worktree is so many commits ahead of its sibling, and each adds a function to so many files.
const commitsAhead, filesPerCommit = 30, 3

// worktree measures the first build of a linked worktree beside one that is built.
func (b *bench) worktree(corpus string) error {
	site, err := siteOf(corpus)
	if err != nil {
		return err
	}
	sibling, err := b.checkOut(corpus, ".")
	if err != nil {
		return err
	}
	tree := trial.Tree(string(sibling) + "-linked")
	defer func() { _ = errors.Join(os.RemoveAll(string(sibling)), os.RemoveAll(string(tree))) }() // or else they go with the scratch folder
	if _, err := b.compassOn(sibling).ask("update"); err != nil {
		return err
	}
	if err := b.git(sibling, "worktree", "add", "--quiet", "--detach", string(tree)); err != nil {
		return err
	}
	if err := b.commitAhead(tree, site); err != nil {
		return err
	}
	trial.Settle()
	first, err := b.compassOn(tree).ask("update")
	if err != nil {
		return err
	}
	clean := filepath.Join(string(sibling), "clean")
	cold, err := b.compassOn(tree).ask("update", "--force", "--out", clean)
	if err != nil {
		return err
	}
	differences, err := outdiff.Compare(tree.Path("compass-out"), clean)
	share := ratio(first.Wall, cold.Wall)
	row(corpus, timing(trial.Samples{cold}), timing(trial.Samples{first}), fmt.Sprintf("%.2f×", share),
		b.bound("a new worktree of "+corpus, "0.33×", 3*share <= 1), "0.2×", b.bound("a new worktree's output on "+corpus, fmt.Sprint(len(differences)), len(differences) == 0))
	return err
}

func (b *bench) commitAhead(tree trial.Tree, site editSite) error {
	scanned, err := trial.Scan(b.ctx, string(tree))
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(scanned.Files, func(f detect.File) bool { return path.Ext(f.Path) != path.Ext(site.Path) })
	const edits = commitsAhead * filesPerCommit
	for n := range edits {
		name := files[n*len(files)/edits].Path
		data, err := os.ReadFile(tree.Path(name))
		if err == nil {
			err = tree.Write(name, append(data, site.Probe(n)...))
		}
		if err == nil && (n+1)%filesPerCommit == 0 {
			err = b.git(tree, "commit", "--quiet", "--no-gpg-sign", "--all", "-m", "edit")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
