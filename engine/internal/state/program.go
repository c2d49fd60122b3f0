package state

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

// running is found once, since the file may be replaced while the process lives.
var running struct {
	once    sync.Once
	program Program
}

// Running identifies this program. It reads the executable only if its stamp is
// not that of known.
func Running(known Program) Program {
	running.once.Do(func() {
		var err error
		if running.program, err = identify(known); err != nil {
			// A program that can't be identified shares results with no other run.
			running.program = Program{Digest: fingerprint.Of([]byte(rand.Text()))}
		}
	})
	return running.program
}

func identify(known Program) (p Program, err error) {
	path, err := os.Executable()
	if err != nil {
		return p, err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return p, err
	}
	if p.Stamp, err = disk.Stamp(path); err != nil || p.Stamp == known.Stamp {
		return known, err
	}
	file, err := os.Open(path)
	if err != nil {
		return p, err
	}
	defer func() { _ = file.Close() }()
	hash := blake3.New()
	_, err = io.Copy(hash, file)
	p.Digest = fingerprint.Digest(hash.Sum(nil))
	return p, err
}
