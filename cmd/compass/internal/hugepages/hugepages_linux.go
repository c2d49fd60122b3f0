package hugepages

import (
	"runtime"
	"syscall"
	"unsafe"
)

// size is that of the heap before its first collection.
const size = 128 << 20

// Start allocates a block and never touches it. Once collected, it is where the heap grows.
func Start() {
	block := uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, block, size, syscall.MADV_HUGEPAGE) // a kernel may have no huge pages
	runtime.GC()
}
