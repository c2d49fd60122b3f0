package disk

import (
	"errors"
	"os"
	"path"

	"golang.org/x/sys/unix"
)

// exchange puts a draft in the place of its sibling.
func exchange(root *os.Root, draft, name string) error {
	parent, err := root.Open(path.Dir(name))
	if err != nil {
		return err
	}
	defer func() { _ = parent.Close() }()
	err = unix.Renameat2(int(parent.Fd()), path.Base(draft), int(parent.Fd()), path.Base(name), unix.RENAME_EXCHANGE)
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOSYS) || errors.Is(err, unix.EXDEV) {
		return exchangeInSteps(root, draft, name)
	}
	return err
}
