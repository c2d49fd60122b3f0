package python

import "testing"

func TestLibrariesParse(t *testing.T) {
	for name, u := range libraries.All() {
		if len(u.Facts.Diagnostics) > 0 {
			t.Errorf("%s: %v", name, u.Facts.Diagnostics)
		}
	}
}
