//go:build !unix

package inputs

import "testing"

// Windows has no pipes among files, and makes links only with a privilege.
func makeSpecialFiles(*testing.T, func(string) string) {}
