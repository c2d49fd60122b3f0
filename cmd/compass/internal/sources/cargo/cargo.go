// Package cargo makes the layer of a tree's crates, from `cargo metadata`.
package cargo

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/child"
	"github.com/compass-graph/compass/internal/base/secret"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Name is that of the layer.
const Name = "cargo"

const (
	manifestName = "Cargo.toml"
	maxOutput    = 64 << 20
)

type metadata struct {
	Packages      []crate `json:"packages"`
	WorkspaceRoot string  `json:"workspace_root"`
}

type crate struct {
	Name         string       `json:"name"`
	Version      string       `json:"version"`
	Description  string       `json:"description"`
	ManifestPath string       `json:"manifest_path"`
	Dependencies []dependency `json:"dependencies"`
	Targets      []struct {
		Source string `json:"src_path"`
	} `json:"targets"`

	id        string
	workspace string // the path of the manifest that it may inherit from
}

type dependency struct {
	Name string `json:"name"` // the package's own, also where it is renamed
	Kind string `json:"kind"`
	Path string `json:"path"`
}

type reader struct {
	tree   *layer.Tree
	layer  *graphdoc.Layer
	bound  map[string]graphdoc.LayerFragment // by manifest
	crates map[string]*crate                 // by manifest
}

// Extract asks cargo about each workspace in the tree, with a timeout for each.
func Extract(ctx context.Context, tree *layer.Tree, timeout time.Duration) (*graphdoc.Layer, error) {
	r := reader{
		tree: tree, bound: map[string]graphdoc.LayerFragment{}, crates: map[string]*crate{},
		layer: &graphdoc.Layer{Name: Name, Provenance: map[string]string{"source": "cargo metadata"}, Skipped: map[string]string{}},
	}
	var manifests []string
	for _, file := range tree.Files {
		if path.Base(file.Path) == manifestName {
			_, fragment, err := tree.Read(file.Path)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
			manifests, r.bound[file.Path] = append(manifests, file.Path), fragment
		}
	}
	if len(manifests) == 0 {
		return nil, errors.New("no " + manifestName + " is among the scanned files")
	}
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	for _, manifest := range manifests {
		if r.crates[manifest] != nil {
			continue
		}
		err := r.readWorkspace(ctx, manifest, timeout)
		_, refused := errors.AsType[*exec.ExitError](err)
		if refused && ctx.Err() == nil && path.Dir(manifest) != "." && r.manifestAbove(path.Dir(manifest)) != "" {
			// Fixtures and templates lie inside a workspace without being members.
			r.layer.Skipped[manifest] = "it is no member of the workspace around it, and cargo can't read it alone"
		} else if err != nil && secret.In(err.Error()) {
			return nil, fmt.Errorf("%s: cargo can't read it, and its message seems to quote a secret; run cargo metadata to see it", manifest)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", manifest, err)
		}
	}
	r.nameCrates()
	files := r.filesByCrate()
	for _, manifest := range slices.Sorted(maps.Keys(r.crates)) {
		r.layer.Fragments = append(r.layer.Fragments, r.fragment(manifest, files[manifest]))
	}
	return r.layer, nil
}

// readWorkspace runs cargo in an empty folder, since a rust-toolchain.toml or a
// .cargo/config.toml in the tree could name a program to run.
func (r *reader) readWorkspace(ctx context.Context, manifest string, timeout time.Duration) error {
	empty, err := os.MkdirTemp("", "compass-cargo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(empty) }()
	output, err := child.Run(ctx, child.Command{
		Program: "cargo", Dir: empty, Timeout: timeout, MaxOutput: maxOutput,
		Args: []string{"metadata", "--format-version", "1", "--no-deps", "--offline", "--manifest-path", filepath.Join(r.tree.Root, manifest)},
	})
	if err != nil {
		return err
	}
	var workspace metadata
	if err := json.Unmarshal(output.Stdout, &workspace); err != nil {
		return fmt.Errorf("the output of cargo metadata: %w", err)
	}
	for _, c := range workspace.Packages {
		if own := r.relative(c.ManifestPath); r.tree.Has(own) {
			c.workspace, r.crates[own] = r.relative(filepath.Join(workspace.WorkspaceRoot, manifestName)), &c
		}
	}
	return nil
}

func (r *reader) relative(absolute string) string {
	name, _ := filepath.Rel(r.tree.Root, absolute) // on a failure, no file has the name
	return filepath.ToSlash(name)
}

// manifestAbove returns the nearest manifest in a folder that holds a path, or "".
func (r *reader) manifestAbove(name string) string {
	for name != "." {
		name = path.Dir(name)
		if manifest := path.Join(name, manifestName); r.tree.Has(manifest) {
			return manifest
		}
	}
	return ""
}

func (r *reader) nameCrates() {
	uses := map[string]int{}
	for _, c := range r.crates {
		uses[c.Name]++
	}
	for manifest, c := range r.crates {
		if c.id = "crate:" + graphdoc.FileID(c.Name); uses[c.Name] > 1 {
			c.id += "@" + graphdoc.FileID(path.Dir(manifest))
		}
	}
}

func (r *reader) filesByCrate() map[string][]string {
	files := map[string][]string{}
	for _, file := range r.tree.Files {
		if path.Ext(file.Path) == ".rs" {
			manifest := r.manifestAbove(file.Path)
			files[manifest] = append(files[manifest], file.Path)
		}
	}
	return files
}

func (r *reader) fragment(manifest string, files []string) graphdoc.LayerFragment {
	c, f := r.crates[manifest], r.bound[manifest]
	if root, ok := r.bound[c.workspace]; ok && c.workspace != manifest {
		f.Needs = map[string]string{c.workspace: root.Digest}
	}
	f.Nodes = []graphdoc.Node{layer.FileNode(manifest, "code"), {
		ID: c.id, Label: c.Name, Name: c.Name, Kind: "crate", FileType: "code", SourceFile: manifest,
		Signature: c.Name + " " + c.Version, Doc: layer.Summary(c.Description),
	}}
	for _, target := range c.Targets {
		if source := r.relative(target.Source); r.tree.Has(source) {
			files = append(files, source)
		}
	}
	for _, file := range slices.Compact(slices.Sorted(slices.Values(append(files, manifest)))) {
		f.Links = append(f.Links, layer.Link(c.id, graphdoc.Contains, graphdoc.FileID(file), ""))
	}
	for _, d := range c.Dependencies {
		target := graphdoc.ExternalID("cargo", d.Name)
		if inside := r.crates[r.relative(filepath.Join(d.Path, manifestName))]; d.Path != "" && inside != nil {
			target = inside.id
		} else if !slices.ContainsFunc(f.Nodes, func(n graphdoc.Node) bool { return n.ID == target }) {
			f.Nodes = append(f.Nodes, graphdoc.Node{ID: target, Label: d.Name, Name: d.Name, Kind: "external", FileType: "code"})
		}
		f.Links = append(f.Links, layer.Link(c.id, graphdoc.DependsOn, target, cmp.Or(d.Kind, "normal")))
	}
	return f
}
