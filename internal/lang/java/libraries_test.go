package java

import "testing"

func TestLibrariesParse(t *testing.T) {
	for name, library := range Rules().Libraries.All() {
		if problems := library.Facts.Diagnostics; len(problems) > 0 {
			t.Errorf("%s: %v", name, problems)
		}
	}
}
