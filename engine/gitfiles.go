package engine

// This file writes the output folder's .gitignore and .gitattributes. Both name
// Compass's files one by one, since the folder may have the user's too.

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/tree/outdir"
)

const gitignoreName, gitattributesName = ".gitignore", ".gitattributes"

// gitattributes keeps git from converting line ends, which the manifest would take for damage.
// Where two branches changed the same records, the union keeps both until the next update.
const gitattributes = outdir.Header + `/graph.json -text merge=union
/.gitattributes -text
/.gitignore -text
/manifest.json -text
/graph.html -text
/GRAPH_REPORT.md -text
/exports/** -text
`

// addGitFiles follows the artifacts that the manifest lists.
func (r *run) addGitFiles(request *publish.Request) {
	add := func(name, text string) {
		request.Artifacts = append(request.Artifacts, publish.Artifact{Name: name, Pieces: []publish.Piece{publish.Literal(text)}})
	}
	if rules, standsIn := usersRules(r.options.Out, r.previous.Layout.Has(gitignoreName)); !standsIn {
		add(gitignoreName, gitignore(request.Artifacts, r.options.CommitOutputs)+rules)
	}
	switch {
	case isUsers(r.options.Out, gitattributesName):
	case r.options.CommitOutputs:
		add(gitattributesName, gitattributes)
	default:
		request.Obsolete = append(request.Obsolete, gitattributesName)
	}
}

// gitignore lets git see, with commitOutputs, the one artifact that merges line by line.
// The others hold totals and digests, in which any two branches would conflict.
func gitignore(artifacts []publish.Artifact, commitOutputs bool) string {
	names := []string{"cache/", graphdoc.ManifestName}
	if !commitOutputs {
		names = append(names, gitignoreName)
	}
	for _, artifact := range artifacts {
		// The vault has its own .gitignore, so that a new note changes no committed file.
		if name := artifact.Name; path.Dir(name) != export.VaultFolder && (!commitOutputs || name != graphdoc.GraphName) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return outdir.Header + "*" + disk.DraftSuffix + "\n/" + strings.Join(names, "\n/") + "\n" + endOfOurRules
}

// endOfOurRules tells what the user has added from damage to the lines before it.
const endOfOurRules = "# Rules below this line are kept.\n"

// usersRules returns what the user has added to the .gitignore, which may hide a private file of
// theirs. standsIn says that the whole file is theirs. One that was Compass's and is torn is not.
func usersRules(out string, wasOurs bool) (rules string, standsIn bool) {
	file := filepath.Join(out, gitignoreName)
	content, _ := disk.ReadInside(out, gitignoreName, math.MaxInt32) // a clone may bring a link to a private file
	text := strings.ReplaceAll(string(content.Data), "\r\n", "\n")
	if !outdir.HasHeader(file) {
		_, err := os.Stat(file)
		return "", !errors.Is(err, fs.ErrNotExist) && (!wasOurs || strings.HasSuffix(text, "\n"))
	}
	const hidAll, hidCache = outdir.Header + "*\n", outdir.Header + "/cache/\n*" + disk.DraftSuffix + "\n" // in the first release
	for _, ours := range [...]string{endOfOurRules, hidAll, hidCache} {
		if _, rules, found := strings.Cut(text, ours); found {
			return rules, false
		}
	}
	return "", false
}

// isUsers reports whether the user has a hand in a file of the output folder that Compass would write.
// Our .gitattributes becomes the user's once they add to it.
func isUsers(out, name string) bool {
	if name == gitignoreName {
		rules, standsIn := usersRules(out, false)
		return standsIn || rules != ""
	}
	if name != gitattributesName {
		return false
	}
	data, err := os.ReadFile(filepath.Join(out, name))
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	const firstRelease = outdir.Header + "* -text\n"
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	return text != gitattributes && text != firstRelease
}
