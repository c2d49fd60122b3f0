package scip

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/scip-code/scip/bindings/go/scip"
)

const (
	maxIndexBytes    = 8 << 30
	maxDocumentBytes = 256 << 20
)

var errMalformed = errors.New("it is not a SCIP index, or is cut short")

// stream holds one document of an index in memory at a time.
func stream(ctx context.Context, name string, visitor scip.IndexVisitor) error {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Size() > maxIndexBytes:
		return fmt.Errorf("it is larger than %d GiB", maxIndexBytes>>30)
	}
	file, err := os.Open(name)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	open := func() *bufio.Reader { return bufio.NewReader(io.NewSectionReader(file, 0, info.Size())) }
	if err := checkFrames(ctx, open()); err != nil {
		return err
	}
	return visitor.ParseStreaming(ctx, open())
}

// checkFrames comes first, because the parser allocates whatever length a frame claims.
func checkFrames(ctx context.Context, r *bufio.Reader) error {
	const metadata, document, externalSymbol = 1<<3 | 2, 2<<3 | 2, 3<<3 | 2
	for ctx.Err() == nil {
		tag, err := r.ReadByte()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		size, err := binary.ReadUvarint(r)
		if err != nil || tag != metadata && tag != document && tag != externalSymbol {
			return errMalformed
		}
		if size > maxDocumentBytes {
			return fmt.Errorf("%w, or has a document of more than %d MiB", errMalformed, maxDocumentBytes>>20)
		}
		if _, err := r.Discard(int(size)); err != nil {
			return errMalformed
		}
	}
	return ctx.Err()
}
