package gitsource

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
)

// A batch is one `git cat-file --batch`, started at the first read.
type batch struct {
	mutex    sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// readBlob returns a blob's size and, unless that is past limit, its bytes.
func (r *Repository) readBlob(id string, limit int64) (data []byte, size int64, err error) {
	b := &r.blobs
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.process == nil {
		err = b.start(r.command("cat-file", "--batch"))
	}
	if err == nil {
		data, size, err = b.read(id, limit)
	}
	if err != nil {
		return nil, 0, cmp.Or(r.ctx.Err(), fmt.Errorf("git cat-file: %w", err))
	}
	return data, size, nil
}

func (b *batch) start(process *exec.Cmd) (err error) {
	if b.requests, err = process.StdinPipe(); err != nil {
		return err
	}
	answers, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	b.process, b.answers = process, bufio.NewReaderSize(answers, 1<<16)
	return nil
}

func (b *batch) read(id string, limit int64) (data []byte, size int64, err error) {
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return nil, 0, err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return nil, 0, err
	}
	if size, err = strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, id+" blob ")), 10, 64); err != nil {
		return nil, 0, fmt.Errorf("the repository lacks the blob %s", id)
	}
	if size > limit {
		_, err = io.CopyN(io.Discard, b.answers, size+1)
		return nil, size, err
	}
	data = make([]byte, size+1) // a line end follows
	_, err = io.ReadFull(b.answers, data)
	return data[:size], size, err
}

func (b *batch) close() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.process != nil {
		_ = b.requests.Close()
		_ = b.process.Wait() // every answer was checked as it came
		b.process = nil
	}
}
