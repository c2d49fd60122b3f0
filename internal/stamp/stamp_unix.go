//go:build unix

package stamp

import "golang.org/x/sys/unix"

func lstat(path string) (Stamp, error) {
	var s unix.Stat_t
	if err := unix.Lstat(path, &s); err != nil {
		return Stamp{}, err
	}
	if s.Mode&unix.S_IFMT != unix.S_IFREG {
		return Stamp{}, errNotRegular
	}
	return Stamp{s.Size, s.Mtim.Nano(), s.Ctim.Nano(), s.Ino}, nil
}
