//go:build unix

package detect

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Few names and short patterns, so that most patterns match something.
var (
	folderNames = []string{"a", "b", "ab", "a b", "日"}
	fileNames   = []string{"a", "b", "c", "ab", "ba", "abab", "a.py", "b.py", ".a", "a ", " a", "a b", "Z", "1",
		"#a", "!a", "[a]", "]", "[", "-", "^", ":", "*", "?", `\`, `a\`, "{a,b}", "日", "a\t"}
	patternPieces = []string{"a", "a", "b", "b", "*", "*", "*", "**", "**", "***", "?", "?", ".py", ".", " ", "\t", "#", "!", "-", "]", "[", "^", ":",
		"日", "{a,b}", `\`, `\ `, `\#`, `\!`, `\*`, `\?`, `\[`, `\\`, `\a`}
	setPieces = []string{"a", "b", "c", "Z", "-", "-", "!", "^", "]", "[", ":", "/", `\`, `\]`, "*", "日",
		"[:alpha:]", "[:upper:]", "[:digit:]", "[:punct:]", "[:space:]", "[:word:]", "[:]", "[::]"}
)

func joined(pieces *rapid.Generator[string], least, most int, separator string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(pieces, least, most), func(s []string) string { return strings.Join(s, separator) })
}

func patterns() *rapid.Generator[string] {
	// Git's manual says that "a**/b" is "a*/b". Some versions strip the plain "a"
	// first, and then take the stars to span folders. Nor does it define `**\/`.
	unsettled := regexp.MustCompile(`^[^*?\[\\]*[^*?\[\\/]\*\*+(/| *$)|\*\*\\/`)
	set := rapid.Map(joined(rapid.SampledFrom(setPieces), 1, 4, ""), func(s string) string { return "[" + s + "]" })
	piece := rapid.SampledFrom(patternPieces)
	segment := rapid.OneOf(rapid.SampledFrom([]string{"a", "b", "ab", "*", "**"}), joined(rapid.OneOf(piece, piece, set), 1, 3, ""), set)
	return rapid.Custom(func(t *rapid.T) string {
		negation := rapid.SampledFrom([]string{"", "", "!"}).Draw(t, "negation")
		return negation + rapid.Custom(func(t *rapid.T) string {
			return rapid.SampledFrom([]string{"", "", "", "/"}).Draw(t, "anchor") +
				rapid.OneOf(segment, joined(segment, 1, 4, "/")).Draw(t, "segments") +
				rapid.SampledFrom([]string{"", "", "", "/", " ", "/ "}).Draw(t, "end")
		}).Filter(func(s string) bool { return !unsettled.MatchString(s) && !strings.HasPrefix(s, "!") }).Draw(t, "glob")
	})
}

// agreeWithGit also scans from a folder below the top, and from the snapshot that
// the previous example left.
func agreeWithGit(t *rapid.T, top, below string, previous *Snapshot) *Snapshot {
	tree := scan(t, optionsFor(top), previous)
	listed := listedByGit(t, top)
	if got := pathsOf(tree.Files); !slices.Equal(got, listed) {
		t.Fatalf("only Compass scans %q; only git lists %q", without(got, listed), without(listed, got))
	}
	var want []string
	for _, file := range listed {
		if rest, ok := strings.CutPrefix(file, below+"/"); ok {
			want = append(want, rest)
		}
	}
	expect(t, "files from "+below, pathsOf(scan(t, optionsFor(filepath.Join(top, below)), nil).Files), want...)
	snapshot, _ := tree.Finish()
	return snapshot
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

// TestScanAgreesWithGit keeps one tree, and draws its ignore files and its index.
func TestScanAgreesWithGit(t *testing.T) {
	needGit(t)
	top := t.TempDir()
	git(t, top, "init", "-q")
	folders := []string{".", "a/a/a", "a/a/b", "a/b/a/b"}
	for _, name := range folderNames {
		folders = append(folders, name, "a/"+name, "b/"+name)
	}
	for _, folder := range folders {
		must(t, os.MkdirAll(filepath.Join(top, folder), 0o777))
	}
	var files []string
	for i, folder := range folders {
		for j, name := range fileNames {
			file := path.Join(folder, name)
			if _, err := os.Lstat(filepath.Join(top, file)); err != nil && (folder == "b" || j < 4 || (i+j)%4 == 0) {
				touch(t, top, file)
				files = append(files, file)
			}
		}
	}

	var previous *Snapshot
	pattern := patterns()
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range []string{".gitignore", ".git/info/exclude", "a/.gitignore", "b/.gitignore", "a/b/.gitignore"} {
			lines := rapid.SliceOfN(pattern, 0, 4).Draw(t, file)
			write(t, top, file, strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")))
		}
		must(t, os.RemoveAll(filepath.Join(top, ".git/index")))
		if tracked := rapid.SliceOfN(rapid.SampledFrom(files), 0, 5).Draw(t, "tracked"); len(tracked) > 0 {
			version := fmt.Sprint(rapid.IntRange(2, 4).Draw(t, "index version"))
			git(t, top, append([]string{"update-index", "--add", "--info-only", "--index-version", version, "--"}, tracked...)...)
		}
		previous = agreeWithGit(t, top, rapid.SampledFrom(folders[1:]).Draw(t, "root"), previous)
	})
}

// TestPatternsAgreeWithGit tries many patterns for each run of git: one in each of
// many folders that hold the same files.
func TestPatternsAgreeWithGit(t *testing.T) {
	needGit(t)
	top := t.TempDir()
	git(t, top, "init", "-q")
	const copies = 10
	for i := range copies {
		folder := filepath.Join(top, fmt.Sprint(i))
		touch(t, folder, "a/a/a", "a/a/b/a", "a/b/a", "a/b/b", "a/ab", "a/a.py", "b/a/b", "b/b")
		touch(t, folder, fileNames[2:]...)
	}
	pattern := patterns()
	rapid.Check(t, func(t *rapid.T) {
		for i := range copies {
			write(t, top, fmt.Sprint(i, "/.gitignore"), pattern.Draw(t, fmt.Sprint(i)))
		}
		agreeWithGit(t, top, "0/a", nil)
	})
}
