package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

const maxFileBytes = 1 << 31

// ReadFile returns the bytes of a regular file inside the root.
func ReadFile(root *os.Root, name string) ([]byte, error) {
	content, err := ReadInside(root.Name(), name, maxFileBytes)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("read %s: %w", name, err)
	}
	return content.Data, err
}

// Exists reports whether anything has a name.
func Exists(root *os.Root, name string) bool {
	_, err := root.Lstat(name)
	return err == nil
}

// Files lists all that is no folder below one, by paths from it. One that is missing is empty.
func Files(root *os.Root, name string) (files []string, err error) {
	if !Exists(root, name) {
		return nil, nil
	}
	err = fs.WalkDir(root.FS(), name, func(at string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, strings.TrimPrefix(at, name+"/"))
		}
		return err
	})
	return files, err
}

func draftPrefix(name string) string { return "." + path.Base(name) + ".draft-" }

func draftOf(name string) string { return path.Join(path.Dir(name), draftPrefix(name)+rand.Text()[:8]) }

func create(root *os.Root, name string, data []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return writeAndClose(file, data)
}

func writeAndClose(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

// FillFolder makes a new folder of the given files. Those that kept lists come from the folder
// from as they are, with their times.
func FillFolder(root *os.Root, name string, files map[string]string, from string, kept []string) error {
	err := root.MkdirAll(name, 0o777)
	for file, text := range files {
		if err == nil {
			err = create(root, path.Join(name, file), []byte(text))
		}
	}
	for _, file := range kept {
		if err == nil {
			err = carry(root, path.Join(from, file), path.Join(name, file))
		}
	}
	return err
}

func carry(root *os.Root, from, to string) error {
	if err := root.MkdirAll(path.Dir(to), 0o777); err != nil || root.Link(from, to) == nil {
		return err
	}
	data, err := ReadFile(root, from) // some file systems have no links
	if err != nil {
		return err
	}
	return create(root, to, data)
}

// ReplaceFolder makes a folder hold the given files, and those of its present ones that kept lists.
func ReplaceFolder(root *os.Root, name string, files map[string]string, kept []string) error {
	if info, err := root.Lstat(name); err == nil && !info.IsDir() {
		return fmt.Errorf("write %s: it is a file or a link, and not a folder", name)
	}
	siblings, _ := fs.ReadDir(root.FS(), path.Dir(name))
	for _, entry := range siblings {
		if strings.HasPrefix(entry.Name(), draftPrefix(name)) { // of a run that was killed
			_ = root.RemoveAll(path.Join(path.Dir(name), entry.Name()))
		}
	}
	draft := draftOf(name)
	defer func() { _ = root.RemoveAll(draft) }()
	err := FillFolder(root, draft, files, name, kept)
	if err == nil && !Exists(root, name) {
		err = rename(root, draft, name)
	} else if err == nil {
		err = exchange(root, draft, name)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	return nil
}

// exchangeInSteps serves where the system can't swap two folders. A crash between its
// renames leaves the old one beside them, with ".old" in its name.
func exchangeInSteps(root *os.Root, draft, name string) error {
	old := path.Join(path.Dir(name), "."+path.Base(name)+".old-"+rand.Text()[:8])
	if err := rename(root, name, old); err != nil {
		return err
	}
	if err := rename(root, draft, name); err != nil {
		return errors.Join(err, rename(root, old, name))
	}
	return root.RemoveAll(old)
}
