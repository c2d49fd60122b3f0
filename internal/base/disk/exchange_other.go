//go:build !linux

package disk

import "os"

func exchange(root *os.Root, draft, name string) error { return exchangeInSteps(root, draft, name) }
