package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

const effectPackage = "effect@4.2.1"

// corpus returns the folder of a corpus, which it fetches the first time.
func (b *bench) corpus(name string) (string, error) {
	folder := filepath.Join(b.cache, name)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	partial := folder + ".partial"
	err := os.RemoveAll(partial)
	if err != nil {
		return "", err
	}
	switch name {
	case "openjdk":
		err = b.fetchOpenJDK(partial)
	case "linux-5m":
		err = b.fetchLinux(partial, strings.Fields(linuxCore)...)
	case "linux":
		err = b.fetchLinux(partial)
	default:
		err = b.copyCorpus(name, partial)
	}
	if err != nil {
		return "", err
	}
	return folder, os.Rename(partial, folder)
}

// copyCorpus makes one that is a part of some folder.
func (b *bench) copyCorpus(name, to string) (err error) {
	var source string
	var leftOut func(path string) bool
	switch name {
	case "go-std":
		source, err = b.output("", "go", "env", "GOROOT")
		source = filepath.Join(source, "src")
		leftOut = func(p string) bool {
			return p == "cmd" || slices.Contains([]string{"vendor", "testdata"}, path.Base(p))
		}
	case "py-std":
		source, err = b.output("", "python3", "-c", "import sysconfig; print(sysconfig.get_paths()['stdlib'])")
		leftOut = func(p string) bool {
			built := p == "lib-dynload" || strings.HasPrefix(p, "config-") || path.Base(p) == "__pycache__"
			return built || slices.Contains([]string{"test", "tests", "idlelib", "site-packages"}, path.Base(p))
		}
	case "effect":
		var archive string
		if archive, err = b.output(b.scratch, "npm", "pack", "--silent", effectPackage); err == nil {
			_, err = b.output(b.scratch, "tar", "xzf", archive, "package/src")
		}
		source, leftOut = filepath.Join(b.scratch, "package", "src"), func(string) bool { return false }
	default:
		err = errors.New("no such corpus")
	}
	if err != nil {
		return err
	}
	return copyExcept(trial.Tree(to), os.DirFS(source), leftOut)
}

func copyExcept(to trial.Tree, from fs.FS, leftOut func(folder string) bool) error {
	return fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && leftOut(path) {
			return fs.SkipDir
		} else if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(from, path)
		if err != nil {
			return err
		}
		return to.Write(path, data)
	})
}

// checkOut commits a copy of a corpus under each of the prefixes to a new git
// repository, and lets the timestamps age.
func (b *bench) checkOut(corpus string, prefixes ...string) (trial.Tree, error) {
	source, err := b.corpus(corpus)
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(b.scratch, corpus)
	if err != nil {
		return "", err
	}
	tree := trial.Tree(folder)
	for _, prefix := range prefixes {
		if err := os.CopyFS(tree.Path(prefix), os.DirFS(source)); err != nil {
			return "", err
		}
	}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "--all"}, {"commit", "--quiet", "--no-gpg-sign", "-m", corpus}} {
		if err := b.git(tree, args...); err != nil {
			return "", err
		}
	}
	time.Sleep(3 * time.Second)
	return tree, nil
}

func (b *bench) git(tree trial.Tree, args ...string) error {
	settings := []string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}
	_, err := b.output(string(tree), "git", append(settings, args...)...)
	return err
}

func (b *bench) output(dir, program string, args ...string) (string, error) {
	command := exec.CommandContext(b.ctx, program, args...)
	command.Dir = dir
	stdout, _, err := trial.Measure(command)
	return strings.TrimSpace(string(stdout)), err
}
