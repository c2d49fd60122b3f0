//go:build !unix

package stamp

import (
	"errors"
	"os"
)

func lstat(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return Stamp{}, errNotRegular
	}
	return Stamp{Size: info.Size(), modified: info.ModTime().UnixNano()}, nil
}
