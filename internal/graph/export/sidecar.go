package export

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// SidecarFolder holds, in the output folder, the exports that each update publishes.
const SidecarFolder = "exports"

// VaultFolder holds the notes among them.
const VaultFolder = SidecarFolder + "/obsidian"

// Sidecars returns the exports that the graph's options list, named from the output folder.
func Sidecars(g *model.Graph) (all []publish.Artifact, _ error) {
	for _, format := range g.Options.Exports {
		files, err := sidecar(Format(format), g)
		if err != nil {
			return nil, err
		}
		folder := SidecarFolder
		if Format(format) == Obsidian {
			folder = VaultFolder
		}
		for _, file := range files {
			file.Name = folder + "/" + file.Name
			all = append(all, file)
		}
	}
	return all, nil
}

// AddSidecars adds the graph's Sidecars to a request, makes their folders, and
// marks as obsolete those that it finds and that are not listed. warn is told of edited notes.
func AddSidecars(request *publish.Request, g *model.Graph, warn func(string)) error {
	files, err := Sidecars(g)
	if err != nil {
		return err
	}
	request.Artifacts = append(request.Artifacts, files...)
	wanted := map[string]bool{SidecarFolder: len(files) > 0, VaultFolder: slices.Contains(g.Options.Exports, string(Obsidian))}
	for _, file := range files {
		wanted[file.Name] = true
	}
	for _, folder := range []string{SidecarFolder, VaultFolder} {
		dir := filepath.Join(request.Dir, folder)
		// The output folder may have come with a clone, so a link in it is not followed.
		switch info, err := os.Lstat(dir); {
		case err == nil && info.IsDir():
		case !wanted[folder]:
			return checkReplaceable(request, wanted)
		case err == nil:
			return fmt.Errorf("%s is not a folder; move it away", dir)
		default:
			if err := os.Mkdir(dir, 0o777); err != nil {
				return err
			}
		}
		disk.Sweep(dir)
		for _, name := range leftovers(dir, func(name string) bool { return wanted[folder+"/"+name] }) {
			request.Obsolete = append(request.Obsolete, folder+"/"+name)
		}
	}
	if err := checkReplaceable(request, wanted); err != nil {
		return err
	}
	return rescueNotes(request, warn)
}

// checkReplaceable refuses to replace a file that Compass never published. One that
// it did is repaired like any other artifact, even if an edit took its marker.
func checkReplaceable(request *publish.Request, sidecars map[string]bool) error {
	known := request.Previous.Names()
	for _, file := range request.Artifacts {
		at := filepath.Join(request.Dir, file.Name)
		if !sidecars[file.Name] || known[file.Name] || !isForeign(at, path.Base(file.Name)) {
			continue
		}
		if manifest, err := graphdoc.ReadManifest(request.Dir); err != nil || manifest.Artifacts[file.Name].Digest == "" {
			return fmt.Errorf("%s %w", at, ErrForeign)
		}
	}
	return nil
}

// RemoveEmptyFolders follows a publish that removed sidecars.
func RemoveEmptyFolders(request *publish.Request) {
	for _, name := range request.Obsolete {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			_ = os.Remove(filepath.Join(request.Dir, folder)) // it fails, as it should, unless the folder is empty
		}
	}
}

func sidecar(format Format, g *model.Graph) ([]publish.Artifact, error) {
	switch format {
	case SVG, Mermaid:
		return []publish.Artifact{pictureSidecar(format, g)}, nil
	case Obsidian:
		shared, err := g.Load(len(g.Sources))
		if err != nil {
			return nil, err
		}
		notes := notesOf(&graphdoc.Graph{Nodes: shared.Nodes, Links: shared.Links}, g.Key(len(g.Sources)))
		for i, source := range g.Sources {
			notes = append(notes, note(source.ID(), g.Key(i), func() (*graphdoc.Fragment, error) { return g.Load(i) }))
		}
		notes = append(notes, indexNote())
		return append(notes, vaultGitignore(notes)), nil
	}
	parts := make([]part, g.Parts())
	for i := range parts {
		parts[i] = part{
			key:      g.Key(i),
			nodes:    func() ([]graphdoc.Node, error) { return g.Nodes(i) },
			eachLink: func(visit func(*graphdoc.Link)) error { return g.EachLink(i, visit) },
		}
	}
	return listings(format, parts), nil
}

const gitignoreName, hashMarker = ".gitignore", "# Exported by Compass.\n"

// vaultGitignore hides Compass's notes from git, and not the user's. No note's name has a character that a pattern would read.
func vaultGitignore(notes []publish.Artifact) publish.Artifact {
	var text strings.Builder
	text.WriteString(hashMarker + "/" + gitignoreName + "\n")
	for _, note := range notes {
		text.WriteString("/" + note.Name + "\n")
	}
	return publish.Artifact{Name: gitignoreName, Pieces: []publish.Piece{publish.Literal(text.String())}}
}

// pictureSidecar is one piece, since a layout depends on the whole graph.
func pictureSidecar(format Format, g *model.Graph) publish.Artifact {
	recipe := fingerprint.For("picture")
	for i := range g.Parts() {
		recipe.Digest("part", fingerprint.Digest(g.Key(i)))
	}
	render := func(dst []byte) ([]byte, error) {
		whole := &graphdoc.Graph{Nodes: make([]graphdoc.Node, 0, g.Analysis.Nodes), Links: make([]graphdoc.Link, 0, g.Analysis.Links)}
		for i := range g.Parts() {
			f, err := g.Load(i)
			if err != nil {
				return nil, err
			}
			whole.Nodes, whole.Links = append(whole.Nodes, f.Nodes...), append(whole.Links, f.Links...)
		}
		p, err := fitPicture(whole, "")
		if err != nil {
			return nil, err
		}
		return append(dst, p.draw(format)...), nil
	}
	return publish.Artifact{Name: format.fileName(), Pieces: []publish.Piece{{Key: recipe.Key(), Render: render}}}
}
