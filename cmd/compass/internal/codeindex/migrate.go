package codeindex

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// A migration fills staged, renames the legacy folder to retired, renames staged into
// place, and removes retired. The first rename commits it, and both names never hold pages at once.
const (
	legacyCollection = "codegraph"
	legacyFolder     = "knowledge/" + legacyCollection
	stagedFolder     = "knowledge/.codeindex.migrating"
	retiredFolder    = "knowledge/.codegraph.migrated"
)

func (s *session) checkMigrated() error {
	if disk.Exists(s.root, legacyFolder) || disk.Exists(s.root, retiredFolder) {
		return stop("%s holds pages under the collection's old name, or its migration was interrupted; run `compass migrate codeindex` first", legacyFolder)
	}
	return nil
}

// A Migration says what was done.
type Migration struct {
	// Status is migrated, resumed or nothing-to-migrate.
	Status    string `json:"status"`
	Moved     int    `json:"moved"`
	Rewritten int    `json:"rewritten"`
	Next      string `json:"next,omitempty"`
}

// Migrate moves the legacy collection of the repository at a folder. It reads no code and no cache.
func Migrate(repository string) (*Migration, error) {
	root, err := os.OpenRoot(repository)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	result := &Migration{Status: "resumed", Next: nextVerify}
	hasLegacy, committed := disk.Exists(root, legacyFolder), disk.Exists(root, retiredFolder)
	if hasLegacy && isFolder(root, PagesFolder) {
		_ = root.Remove(PagesFolder) // which succeeds only if it is empty
	}
	switch {
	case hasLegacy && (committed || disk.Exists(root, PagesFolder)):
		return nil, stop("%s exists beside %s or a migration of it, and neither was touched; keep one and remove the other", legacyFolder, PagesFolder)
	case hasLegacy:
		if result.Status = "migrated"; !isFolder(root, legacyFolder) {
			return nil, fmt.Errorf("%s is a file or a link, and not a folder", legacyFolder)
		}
		if err := stage(root, result); err != nil {
			_ = root.RemoveAll(stagedFolder)
			return nil, err
		}
		if err := disk.RenameIn(root, legacyFolder, retiredFolder); err != nil {
			return nil, err
		}
	case !committed:
		return &Migration{Status: "nothing-to-migrate"}, nil
	}
	if disk.Exists(root, stagedFolder) || !disk.Exists(root, PagesFolder) {
		if err := disk.RenameIn(root, stagedFolder, PagesFolder); err != nil {
			return nil, fmt.Errorf("%w; the old pages are in %s", err, retiredFolder)
		}
	}
	// A reviewer's decisions are not derived, and hold only for a candidate that is the same.
	for _, derived := range []string{batchFile, CandidatesFolder, retiredFolder} {
		err = cmp.Or(err, root.RemoveAll(derived))
	}
	return result, err
}

func isFolder(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	return err == nil && info.IsDir()
}

func stage(root *os.Root, result *Migration) error {
	names, err := disk.Files(root, legacyFolder)
	if err = cmp.Or(err, root.RemoveAll(stagedFolder)); err != nil {
		return err
	}
	rewritten := map[string]string{}
	var kept []string
	for _, name := range names {
		var before, after []byte
		if extension := path.Ext(name); extension == ".md" || extension == ".yaml" || extension == ".yml" {
			data, err := disk.ReadFile(root, legacyFolder+"/"+name)
			if err != nil {
				return err
			}
			before = detect.Text(data)
			up := "](" + strings.Repeat("../", strings.Count(name, "/")+1) // a link that leaves the folder and comes back
			after = []byte(strings.ReplaceAll(renamed(string(before), extension == ".md"), up+legacyCollection+"/", up+collection+"/"))
		}
		if bytes.Equal(before, after) {
			kept = append(kept, name)
		} else {
			rewritten[name] = string(after)
		}
	}
	result.Moved, result.Rewritten = len(names), len(rewritten)
	return disk.FillFolder(root, stagedFolder, rewritten, legacyFolder, kept)
}

// An identity is the collection's name, or an ID or a link that starts with it. A package,
// a path or a word of prose that merely has the same name is none.
var (
	identityField = lazy.Regexp(`(?m)((?:^|[\s{,])collection:\s*["']?)codegraph(["']?\s*(?:$|[,}]))|((?:^|[\s{,])(?:id|node_ref|view_ref|parent):\s*["']?)codegraph([/:])`)
	edgeEnd       = lazy.Regexp(`(?m)((?:^|[\s{,])(?:from|to|page|from_page|to_page):\s*["']?)codegraph([/:][^#\s]*(?:$|\s))`)
	identityLink  = lazy.Regexp(`(\[\[(?:knowledge/)?|\]\((?:\.\./|\./|/)*knowledge/)codegraph/`)
)

func renamed(text string, isPage bool) string {
	fields, body := text, ""
	if isPage {
		_, body, _ = frontMatter(text)
		fields = text[:len(text)-len(body)]
	} else if !strings.Contains(fields, "from_page:") { // where it is, from and to are places in the code
		fields = edgeEnd().ReplaceAllString(fields, "${1}"+collection+"${2}")
	}
	var out strings.Builder
	out.WriteString(identityLink().ReplaceAllString(identityField().ReplaceAllString(fields, "${1}${3}"+collection+"${2}${4}"), "${1}"+collection+"/"))
	inFence := false
	for line := range strings.Lines(body) {
		if inFence = inFence != strings.HasPrefix(line, "```"); !inFence {
			line = identityLink().ReplaceAllString(line, "${1}"+collection+"/")
		}
		out.WriteString(line)
	}
	return out.String()
}
