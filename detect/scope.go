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
	case ".", rules.GitName, rules.GitignoreName, rules.CompassignoreName, rules.AttributesName, rules.VirtualEnvName:
		return true
	}
	if isFolder {
		_, verdict := scope.Folder(slashPath)
		return !verdict.LeftOut()
	}
	return !scope.File(slashPath).LeftOut()
}

// approachRoot returns the root, with the rules that it inherits from the folders
// between it and the top of its repository. Outside a repository it inherits none.
func (w *walker) approachRoot() (*folder, error) {
	settings, err := w.settings()
	if err != nil {
		return nil, err
	}
	root := &folder{scope: rules.Top(settings)}
	repository, ok := gitrepo.Enclosing(w.root)
	if !ok || repository.Top == w.root {
		return root, nil
	}
	lead := slashFrom(repository.Top, w.root)
	settings.Lead = lead + "/"
	if err := w.startRepository(root, repository); err != nil {
		return nil, err
	}
	reached := ""
	for name := range strings.SplitSeq(lead, "/") {
		for _, base := range ruleFileNames {
			file := filepath.Join(repository.Top, reached, base)
			w.addInputs(file)
			if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
				if err := w.addRuleFile(&root.scope, file, base); err != nil {
					return nil, err
				}
			}
		}
		reached = path.Join(reached, name)
		root.scope = root.scope.Approach(reached)
	}
	if verdict := root.scope.GitIgnored(); verdict.LeftOut() {
		w.warn(".", fmt.Sprintf("git ignores this folder (%s), so only tracked files are scanned; --no-gitignore scans all", verdict))
	}
	return root, nil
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
		for _, name := range rules.OutputMarks {
			w.addInputs(w.onDisk(f.prefix + name))
		}
		return false, nil
	}
	var ruleFiles []string
	hasGit := false
	for _, entry := range entries {
		reason := ""
		switch name := entry.Name(); {
		case name == rules.VirtualEnvName && !entry.IsDir():
			reason = "a Python virtual environment"
		case name == rules.GitName:
			if hasGit = true; f.checkout.hasWorktree(w.onDisk(f.prefix)) {
				reason = "a linked worktree"
			}
		case isRuleFile(name) && entry.Type().IsRegular(): // git follows no link to one either
			ruleFiles = append(ruleFiles, w.onDisk(f.prefix+name))
		}
		if reason != "" && f.prefix != "" {
			w.leaveOut(f.prefix, reason)
			w.addInputs(w.onDisk(f.prefix + entry.Name()))
			return false, nil
		}
	}
	if hasGit {
		if repository, ok := gitrepo.At(w.onDisk(f.prefix)); ok {
			if err := w.startRepository(f, repository); err != nil {
				return false, err
			}
		}
	}
	for _, file := range ruleFiles {
		if err := w.addRuleFile(&f.scope, file, filepath.Base(file)); err != nil {
			return false, err
		}
	}
	return true, nil
}

// ruleFileNames are those of the files that hold rules for their folder.
var ruleFileNames = [...]string{rules.GitignoreName, rules.CompassignoreName, rules.AttributesName}

func isRuleFile(name string) bool { return slices.Contains(ruleFileNames[:], name) }

// addRuleFile reads a file that has the role of one of the ruleFileNames. It fails on
// one that exists and can't be read: going on without it would publish what the user
// meant to keep out.
func (w *walker) addRuleFile(scope *rules.Scope, file, role string) error {
	return w.addNamedRuleFile(scope, file, role, slashFrom(w.root, file))
}

// addNamedRuleFile calls the file source in its messages.
func (w *walker) addNamedRuleFile(scope *rules.Scope, file, role, source string) error {
	if role == rules.GitignoreName && w.tree.options.NoGitignore {
		return nil
	}
	content, err := disk.Read(file, maxIgnoreBytes)
	switch {
	case err == nil:
		addRules(scope, role, source, content.Data)
	case !disk.IsGone(err):
		return fmt.Errorf("read %s: %w", source, err)
	}
	return nil
}

func addRules(scope *rules.Scope, role, source string, data []byte) {
	switch text := string(Text(data)); role {
	case rules.AttributesName:
		scope.AddAttributes(text)
	case rules.CompassignoreName:
		scope.AddCompassignore(ignore.Parse(source, text))
	default:
		scope.AddGitignore(ignore.Parse(source, text))
	}
}

func (w *walker) addInputs(files ...string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, file := range files {
		if file != os.DevNull { // the usual way to name no file
			w.tree.Inputs = append(w.tree.Inputs, file)
		}
	}
}
