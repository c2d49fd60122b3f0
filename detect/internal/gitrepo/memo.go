// Package gitrepo finds a git repository and reads which files it tracks.
package gitrepo

import "github.com/compass-graph/compass/internal/wire"

// A Memo keeps what indexes answered.
type Memo struct{}

// Improves reports whether m answers something that old does not.
func (m Memo) Improves(old Memo) bool { return false }

// Encode writes m.
func (m Memo) Encode(w *wire.Writer) {}

// DecodeMemo reads what Encode wrote.
func DecodeMemo(r *wire.Reader) Memo { return Memo{} }
