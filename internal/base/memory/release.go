package memory

import (
	"runtime"
	"runtime/debug"
)

// Release gives the memory that is no longer in use back to the system.
func Release() {
	runtime.GC() // pools take two collections to empty
	debug.FreeOSMemory()
}
