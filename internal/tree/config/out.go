package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// confinedOut returns the output folder that the repository chose, or else the
// default. Either could be a symbolic link that came with a clone.
func confinedOut(root *os.Root, chosen string) (string, error) {
	relative := filepath.Clean(cmp.Or(chosen, defaultOut))
	isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
	if !filepath.IsLocal(relative) || slices.ContainsFunc(strings.Split(filepath.ToSlash(relative), "/"), isGit) {
		return "", fmt.Errorf("%s: out: %q is not a relative path inside the root and outside .git; --out can name any folder",
			filepath.Join(root.Name(), FileName), chosen)
	}
	out := filepath.Join(root.Name(), relative)
	if _, err := root.Stat(relative); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("output folder %s: %w; --out can name any folder", out, cause(err))
	}
	return out, nil
}

// checkApart refuses an output folder that is the root or holds it: its
// .gitignore would replace the project's, and hide the sources from git.
func checkApart(root, out string) error {
	outInfo, err := os.Stat(out)
	if err != nil {
		return nil // it is yet to be made, or the build will say why it can't be
	}
	folder, err := filepath.Abs(root)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return err
	}
	for previous := ""; folder != previous; previous, folder = folder, filepath.Dir(folder) {
		if info, err := os.Stat(folder); err == nil && os.SameFile(info, outInfo) {
			return fmt.Errorf("output folder %s is the root or holds it; name a folder of its own", out)
		}
	}
	return nil
}
