package gitrepo

import (
	"slices"
	"strings"
	"testing"
)

func FuzzDecode(f *testing.F) {
	stat, checksum := strings.Repeat("\x00", statSize+sha1Size), strings.Repeat("\x00", sha1Size)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + stat + "\x00\x01a\x00" + "link\x00\x00\x00\x00" + checksum))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + stat + "\x00\x02\x00ab\x00" + stat + "\x00\x02\x01c\x00" + checksum))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, link, _ := decode(data, sha1Size)
		if len(entries)*statSize > len(data) {
			t.Fatalf("%d entries from %d bytes", len(entries), len(data))
		}
		if kept, _ := dropMarked(entries, link); len(kept) > len(entries) {
			t.Fatalf("%d entries kept of %d", len(kept), len(entries))
		}
	})
}

func FuzzParseConfig(f *testing.F) {
	f.Add("[core] bare\n[includeIf \"gitdir:~/a.b/\"]\n\tpath = \"x\\\\y\" ; z\n")
	f.Fuzz(func(t *testing.T, text string) {
		settings, _ := parseConfig(text)
		if slices.ContainsFunc(settings, func(s setting) bool { return s.key != normalKey(s.key) }) {
			t.Fatalf("%q", settings)
		}
	})
}
