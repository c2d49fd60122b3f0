package detect

// This file feeds package rules with the ignore files and repositories on disk.

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/ignore"
	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/internal/base/disk"
)

// maxIgnoreBytes is git's own limit on an ignore file.
const maxIgnoreBytes = 100 << 20

// Affects reports whether a change at a slash path from the root could make the
// next scan differ. A path in a folder that was not entered never does: for a new
// folder, it is the folder's own appearance that counts.
func (t *Tree) Affects(slashPath string, isFolder bool) bool {
	scope := t.scopes[path.Dir(slashPath)]
	if scope == nil {
		return false
	}
	switch path.Base(slashPath) {
	case ".", rules.GitName, rules.GitignoreName, rules.CompassignoreName, rules.VirtualEnvName:
		return true
	}
	if isFolder {
		_, verdict := scope.Folder(slashPath)
		return !verdict.LeftOut()
	}
	return !scope.File(slashPath).LeftOut()
}

// approachRoot returns the rules that the root inherits from the folders between
// it and the top of its repository. Outside a repository it inherits none.
func (w *walker) approachRoot() (scope rules.Scope, err error) {
	settings, err := w.settings()
	if err != nil {
		return scope, err
	}
	scope = rules.Top(settings)
	repository, ok := gitrepo.Enclosing(w.root)
	if !ok || repository.Top == w.root {
		return scope, nil
	}
	lead := slashFrom(repository.Top, w.root)
	settings.Lead = lead + "/"
	if err := w.startRepository(&scope, repository); err != nil {
		return scope, err
	}
	reached := ""
	for name := range strings.SplitSeq(lead, "/") {
		for _, base := range [...]string{rules.GitignoreName, rules.CompassignoreName} {
			file := filepath.Join(repository.Top, reached, base)
			w.tree.Inputs = append(w.tree.Inputs, file)
			if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
				if err := w.addIgnoreFile(&scope, file); err != nil {
					return scope, err
				}
			}
		}
		reached = path.Join(reached, name)
		scope = scope.Approach(reached)
	}
	if verdict := scope.GitIgnored(); verdict.LeftOut() {
		w.warn(".", fmt.Sprintf("git ignores this folder (%s), so only tracked files are scanned; --no-gitignore scans all", verdict))
	}
	return scope, nil
}

// settings also finds the root.
func (w *walker) settings() (_ *rules.Settings, err error) {
	options := &w.tree.options
	if w.root, err = realPath(options.Root); err != nil {
		return nil, err
	}
	settings := &rules.Settings{}
	for _, generated := range w.tree.request.Generated {
		if folder, err := realPath(generated); err == nil {
			settings.Generated = append(settings.Generated, slashFrom(w.root, folder))
		}
	}
	settings.Exclude, err = rules.CompileExclude(options.Exclude)
	return settings, err
}

// realPath returns an absolute path that is free of links as far as it exists.
func realPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if parent := filepath.Dir(name); disk.IsGone(err) && parent != name {
		resolved, err = realPath(parent)
		resolved = filepath.Join(resolved, filepath.Base(name))
	}
	return resolved, err
}

// slashFrom returns the slash path from base to target, if there is one.
func slashFrom(base, target string) string {
	relative, _ := filepath.Rel(base, target)
	return filepath.ToSlash(cmp.Or(relative, target))
}

// enter adds the folder's own rules to its scope, unless it is to be left out.
func (w *walker) enter(f *folder, entries []fs.DirEntry) (entered bool, err error) {
	if f.prefix != "" && rules.IsOutputFolder(func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}) {
		w.leaveOut(f.prefix, rules.Generated)
		return false, nil
	}
	var ignoreFiles []string
	hasGit := false
	for _, entry := range entries {
		switch name := entry.Name(); name {
		case rules.VirtualEnvName:
			if f.prefix != "" && !entry.IsDir() {
				w.leaveOut(f.prefix, "a Python virtual environment")
				w.mutex.Lock()
				w.tree.Inputs = append(w.tree.Inputs, w.onDisk(f.prefix+name))
				w.mutex.Unlock()
				return false, nil
			}
		case rules.GitName:
			hasGit = true
		case rules.GitignoreName, rules.CompassignoreName:
			if entry.Type().IsRegular() { // git follows no link to one either
				ignoreFiles = append(ignoreFiles, w.onDisk(f.prefix+name))
			}
		}
	}
	if hasGit {
		if repository, ok := gitrepo.At(w.onDisk(f.prefix)); ok {
			if err := w.startRepository(&f.scope, repository); err != nil {
				return false, err
			}
		}
	}
	for _, file := range ignoreFiles {
		if err := w.addIgnoreFile(&f.scope, file); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (w *walker) startRepository(scope *rules.Scope, repository gitrepo.Repository) error {
	if w.tree.options.NoGitignore {
		return nil
	}
	key := slashFrom(w.root, repository.Top)
	tracker := gitrepo.NewTracker(repository, w.tree.previous.tracked[key], w.tree.request.Now())
	w.mutex.Lock()
	w.trackers[key] = tracker
	w.tree.Inputs = append(w.tree.Inputs, repository.Index, repository.Exclude)
	w.mutex.Unlock()
	scope.StartRepository(tracker)
	return w.addIgnoreFile(scope, repository.Exclude)
}

// addIgnoreFile fails on a file that exists and can't be read: going on without
// it would publish what the user meant to keep out.
func (w *walker) addIgnoreFile(scope *rules.Scope, file string) error {
	add := scope.AddGitignore
	if filepath.Base(file) == rules.CompassignoreName {
		add = scope.AddCompassignore
	} else if w.tree.options.NoGitignore {
		return nil
	}
	source := slashFrom(w.root, file)
	content, err := disk.Read(file, maxIgnoreBytes)
	switch {
	case err == nil:
		add(ignore.Parse(source, string(Text(content.Data))))
	case !disk.IsGone(err):
		return fmt.Errorf("read %s: %w", source, err)
	}
	return nil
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
