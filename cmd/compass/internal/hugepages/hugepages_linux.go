package hugepages

import (
	"runtime"
	"runtime/debug"
	"syscall"
	"unsafe"
)

// size is that of the heap before its first collection.
const size = 128 << 20

// Start allocates a block and never touches it. Once collected, it is where the heap grows.
func Start() {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or else the block would start a collection of its own
	block := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, block, size, syscall.MADV_HUGEPAGE) // a kernel may have no huge pages
	runtime.GC()
}
