//go:build !linux

package publish

import "os"

func startWriteback(*os.File, int64, int64) {}

func replace(from, to string) error { return os.Rename(from, to) }
