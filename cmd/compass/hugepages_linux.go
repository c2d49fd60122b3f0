package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// useHugePages asks for huge pages under the start of the heap. A build lives too
// briefly to reuse its memory, and faulting it in 4 KiB at a time took a fifth of
// the processor time. Most kernels give huge pages only on request.
//
// The block is never touched: once collected, it is where the heap grows.
func useHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // a kernel may have none
	runtime.GC()
}
