package detect

import "github.com/compass-graph/compass/internal/base/charset"

// Text turns a file's bytes into valid UTF-8 with LF line ends and no BOM. A BOM
// selects UTF-8 or UTF-16. A file that is not UTF-8 is read in the encoding that its
// first lines declare, and otherwise each run of bytes that are not valid becomes U+FFFD.
// The result shares no memory with data.
func Text(data []byte) []byte { return charset.Text(data) }
