// Package hugepages asks for huge pages under the start of the heap. A build lives too briefly
// to reuse its memory, and faulting it in 4 KiB at a time took a fifth of the processor time.
// Most kernels give huge pages only on request.
//
// Asking costs a millisecond, which a query does not win back. A process that lives on
// should not ask either, since it would hold the pages while it is idle.
package hugepages
