package detect

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/tree/gitsource"
)

func TestOriginsAgreeWithGitsAttributes(t *testing.T) {
	library := newRepository(t)
	touch(t, library, "a_pb.py")
	commitAll(t, library)
	top := newRepository(t)
	git(t, top, "submodule", "add", "-q", library, "app/sub")
	write(t, top, ".gitattributes", "# comment\n[attr]made linguist-generated -diff\n*_pb.py made\r\napp/third/** linguist-vendored=true\n"+
		"app/shallow/* linguist-vendored\nfolder/ linguist-generated\n\"app/a b.py\" linguist-generated\nown_pb.py linguist-generated=false\n",
		"app/inner/.gitattributes", "*_pb.py -linguist-generated\nreset_pb.py !linguist-generated\n")
	touch(t, filepath.Join(top, "app"), "a.py", "a b.py", "a_pb.py", "own_pb.py", "third/deep/a.py", "third/own_pb.py",
		"shallow/a.py", "shallow/deep/a.py", "folder/a.py", "inner/a_pb.py", "inner/reset_pb.py")
	commitAll(t, top)

	options := optionsFor(filepath.Join(top, "app"))
	repository, err := gitsource.Open(t.Context(), options.Root)
	must(t, err)
	defer repository.Close()
	commit, err := repository.Commit("HEAD")
	must(t, err)
	for _, options.Stored = range []*gitsource.Tree{nil, commit} {
		counts := map[Origin]int{}
		for _, file := range scan(t, options, nil).Files {
			if file.Language == nil {
				continue
			}
			folder, name := filepath.Split(filepath.Join(options.Root, file.Path))
			answer := strings.Split(git(t, folder, "check-attr", "-z", "linguist-generated", "linguist-vendored", "--", name), "\x00")
			want := map[string]Origin{"set": Generated, "unset": HandWritten, "false": HandWritten}[answer[2]]
			if answer[5] != "unspecified" {
				want = Generated
			}
			if counts[file.Origin]++; file.Origin != want {
				t.Errorf("%s has origin %d, but git says %q", file.Path, file.Origin, answer)
			}
		}
		expect(t, "counts", []string{fmt.Sprint(counts)}, "map[0:5 1:5 3:2]")
	}
}

func TestAssociations(t *testing.T) {
	root := t.TempDir()
	write(t, root, "a.inc", "int a;", "b.inc", "<?php", "c.inc", "x = 1", "api.h", "", "bin/run", "", "bin/notes", "", "qt/de.ts", "", "page.html", "")
	listing, err := Scan(t.Context(), Options{
		Root: root, Associations: []string{"a.inc=c", "*.h=CPP", "bin/=python", "notes=none", "qt/*.ts = none", "*.html=php"},
	})
	must(t, err)
	var got []string
	for _, file := range listing.Files {
		if file.Language != nil && file.Class == Source {
			got = append(got, file.Path+" "+file.Language.Dialect)
		}
	}
	expect(t, "sources", got, "a.inc c", "api.h cpp-header", "b.inc php", "bin/run python", "page.html php")

	for text, want := range map[string]string{"*.inc": "GLOB=LANGUAGE", "*.inc=cobol": "php", "[a=c": "unclosed", "!a=c": "exception"} {
		if err := (Options{Associations: []string{text}}).Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
