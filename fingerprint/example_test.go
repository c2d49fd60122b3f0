package fingerprint_test

import (
	"fmt"

	"github.com/compass-graph/compass/fingerprint"
)

// A key names a computation by its inputs, so a cache can tell when to do it again.
func ExampleFor() {
	key := func(source string) fingerprint.Key {
		return fingerprint.For("parse").Text("language", "python").Digest("source", fingerprint.Of([]byte(source))).Key()
	}
	cached := key("x = 1")
	fmt.Println(cached == key("x = 1"), cached == key("x = 2"))
	// Output: true false
}
