//go:build !unix

package trial

import "os"

func forgetOwnPeak() {}

func peakBytes(*os.ProcessState) int64 { return 0 }
