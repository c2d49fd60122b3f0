//go:build !linux

package hugepages

// Start has nothing to do here.
func Start() {}
