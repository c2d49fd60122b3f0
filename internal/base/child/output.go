package child

// head keeps the start of a stream, and calls full when there is more.
type head struct {
	limit      int
	full       func()
	data       []byte
	overflowed bool
}

func (h *head) Write(p []byte) (int, error) {
	room := h.limit - len(h.data)
	h.data = append(h.data, p[:min(room, len(p))]...)
	if len(p) > room && !h.overflowed {
		h.overflowed = true
		h.full()
	}
	return len(p), nil
}

// tail keeps the end of a stream.
type tail struct {
	limit int
	data  []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if len(t.data) > 2*t.limit {
		t.data = append(t.data[:0], t.bytes()...)
	}
	return len(p), nil
}

func (t *tail) bytes() []byte { return t.data[max(0, len(t.data)-t.limit):] }
