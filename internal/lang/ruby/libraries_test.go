package ruby

import "testing"

func TestLibrariesParse(t *testing.T) {
	for name, library := range libraries.All() {
		if problems := library.Facts.Diagnostics; len(problems) > 0 {
			t.Errorf("%s: %v", name, problems)
		}
	}
}
