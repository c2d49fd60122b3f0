// Package publish writes a set of artifacts so that each file is always whole,
// and so that an edit costs a copy rather than a rendering.
//
// An artifact is a sequence of pieces. A piece whose key the previous file has
// is copied from it, after a check of its checksum; any other is rendered. The
// package never parses an artifact, and never trusts a byte that it has not
// checked.
package publish

import "github.com/compass-graph/compass/fingerprint"

// An Artifact is one published file: its pieces, end to end.
type Artifact struct {
	// Name is a slash path from the output folder.
	Name   string
	Pieces []Piece
}

// A Piece is a run of an artifact's bytes.
type Piece struct {
	// Key covers everything that Render reads, including whether the piece needs
	// a leading separator. It need not cover the program's version. A piece with
	// the zero Key is always rendered.
	Key fingerprint.Key
	// Render appends the piece to dst. It is called only when the piece can't be
	// copied, concurrently with other pieces, and perhaps more than once.
	Render func(dst []byte) ([]byte, error)
}

// Literal returns a piece that holds text.
func Literal(text string) Piece {
	return Piece{
		Key:    fingerprint.Key(fingerprint.Of([]byte(text))),
		Render: func(dst []byte) ([]byte, error) { return append(dst, text...), nil },
	}
}

// Bytes renders the whole artifact in memory.
func (a Artifact) Bytes() (data []byte, err error) {
	for _, piece := range a.Pieces {
		if data, err = piece.Render(data); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// A Summary describes a written artifact, for the manifest.
type Summary struct {
	Name   string
	Size   int64
	Digest fingerprint.Digest // of the whole file
}
