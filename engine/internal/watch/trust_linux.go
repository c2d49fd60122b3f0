package watch

import "golang.org/x/sys/unix"

// ordered says that the events of all folders come through one queue.
const ordered = true

// isLocal reports whether every write to a folder goes through this kernel. One to a
// network share, or to a folder that a virtual machine's host shares, need not.
func isLocal(folder string) bool {
	const zfs = 0x2fc12fc1
	var s unix.Statfs_t
	if err := unix.Statfs(folder, &s); err != nil {
		return true // it has gone since the scan, and an event says so
	}
	switch uint32(s.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs:
		return true
	}
	return false
}

// isAliased reports whether a file has another hard link, or is mounted here from elsewhere.
func isAliased(path string) bool {
	var s unix.Statx_t
	if err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_TYPE|unix.STATX_NLINK, &s); err != nil {
		return err == unix.ENOSYS || err == unix.EPERM // this system can't say
	}
	return s.Mode&unix.S_IFMT == unix.S_IFREG && (s.Nlink > 1 || s.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0)
}
