//go:build !linux

package watch

// ordered is false, since each folder's events come by themselves: a cookie's says nothing of the others.
const ordered = false

func isLocal(string) bool   { return false }
func isAliased(string) bool { return true }
