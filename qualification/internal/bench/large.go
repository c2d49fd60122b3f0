package main

// This file fetches the large corpora from Debian's packages, and cuts small trees from them.

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

// An editSite is the file of a large corpus that the parts `fresh` and `worktree` edit.
type editSite struct {
	trial.Target
	probeName string // with a %d for the edit's number
}

func siteOf(corpus string) (editSite, error) {
	switch corpus {
	case "openjdk":
		return editSite{trial.NewTarget("java.base/java/util/ArrayList.java", "java", ""), "CompassProbe%d"}, nil
	case "go-std":
		return editSite{trial.NewTarget("net/http/server.go", "go", "NewServeMux"), "CompassProbe%d"}, nil
	case "linux-5m", "linux":
		return editSite{trial.NewTarget("kernel/fork.c", "c", "nr_processes"), "compass_probe_%d"}, nil
	}
	return editSite{}, errors.New("no such large corpus")
}

// linuxCore has about five million lines of C.
const linuxCore = "arch/x86 block crypto fs include init ipc kernel lib mm net security"

// unpackDebian returns the one file of a package whose path matches a pattern.
func (b *bench) unpackDebian(name, pattern string) (string, error) {
	folder, err := os.MkdirTemp(b.scratch, "debian")
	if err != nil {
		return "", err
	}
	only := func(pattern string) (string, error) {
		matches, err := filepath.Glob(filepath.Join(folder, pattern))
		if err == nil && len(matches) != 1 {
			return "", fmt.Errorf("%s: %d files match %s", name, len(matches), pattern)
		} else if err != nil {
			return "", err
		}
		return matches[0], nil
	}
	if _, err := b.output(folder, "apt-get", "download", name); err != nil {
		return "", err
	}
	archive, err := only("*.deb")
	if err == nil {
		_, err = b.output(folder, "dpkg-deb", "--extract", archive, ".")
	}
	if err != nil {
		return "", err
	}
	return only(pattern)
}

func (b *bench) fetchOpenJDK(to string) error {
	archive, err := b.unpackDebian("openjdk-17-source", "usr/lib/jvm/openjdk-17/lib/src.zip")
	if err != nil {
		return err
	}
	sources, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	return errors.Join(os.CopyFS(to, sources), sources.Close())
}

// fetchLinux unpacks some folders, or else all.
func (b *bench) fetchLinux(to string, folders ...string) error {
	// linux-source only depends on the package of the release's version.
	depends, err := b.output("", "apt-cache", "depends", "linux-source")
	if err != nil {
		return err
	}
	words := strings.Fields(depends)
	at := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "linux-source-") })
	if at < 0 {
		return errors.New("apt knows no linux-source")
	}
	archive, err := b.unpackDebian(words[at], "usr/src/linux-source-*.tar.xz")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	arguments := []string{"--extract", "--strip-components=1", "--file", archive}
	for _, folder := range folders {
		arguments = append(arguments, words[at]+"/"+folder)
	}
	if _, err := b.output(to, "tar", arguments...); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(to, ".gitignore")) // Debian's hides the whole tree
}

// smallLines is the size of the tree that a large one is compared with.
const smallLines = 50_000

// cutSmall copies a file of a corpus, and then its neighbours of the same kind, until they have smallLines.
func (b *bench) cutSmall(corpus, file string) (trial.Tree, error) {
	source, err := b.corpus(corpus)
	if err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(b.scratch, "small")
	if err != nil {
		return "", err
	}
	from, lines := os.DirFS(source), 0
	add := func(name string) error {
		data, err := fs.ReadFile(from, name)
		lines += bytes.Count(data, []byte("\n"))
		return errors.Join(err, trial.Tree(folder).Write(name, data))
	}
	if err := add(file); err != nil {
		return "", err
	}
	return trial.Tree(folder), fs.WalkDir(from, path.Dir(file), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || lines >= smallLines || name == file || path.Ext(name) != path.Ext(file) {
			return err
		}
		return add(name)
	})
}
