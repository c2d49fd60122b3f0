package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

// Receive returns the snapshot in the summary that ends a runner's output.
func Receive(output io.Reader) (*Snapshot, error) {
	decoder := json.NewDecoder(output)
	for number := 1; ; number++ {
		var event struct {
			Type, Message string
			Snapshot      json.RawMessage
		}
		switch err := decoder.Decode(&event); {
		case errors.Is(err, io.EOF):
			return nil, errors.New("the input has no summary; it should be the output of compass runner")
		case err != nil:
			return nil, fmt.Errorf("event %d: %w", number, err)
		case event.Type == "error":
			return nil, fmt.Errorf("the runner failed: %s", event.Message)
		case event.Type == "summary":
			s := new(Snapshot)
			if err := cmp.Or(checkStatedVersion(versionField, event.Snapshot), plugin.Decode(event.Snapshot, s)); err != nil {
				return nil, fmt.Errorf("snapshot: %w", err)
			}
			return s, nil
		}
	}
}

func same(field string, found, wanted any) error {
	if found == wanted {
		return nil
	}
	return fmt.Errorf("%s: expected %#v, found %#v", field, wanted, found)
}

func present(field, value string) error {
	if value == "" {
		return fmt.Errorf("%s: missing", field)
	}
	return nil
}

func local(field, name string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%s: %q is not a path inside the repository", field, name)
	}
	return nil
}

func in(file string, errs ...error) error {
	if err := cmp.Or(errs...); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

// eachRow also holds the number of rows to the manifest's count.
func eachRow[Row any](s *Snapshot, m *manifest, file string, check func(*Row) error) error {
	number := 0
	for line := range strings.Lines(s.Files[file]) {
		var row Row
		number++
		err := plugin.Decode([]byte(line), &row)
		if err == nil {
			err = check(&row)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", file, number, err)
		}
	}
	return in(manifestFile, same("counts."+countNames[file], m.Counts[countNames[file]], number))
}

// Check returns an error that names the file and the field, unless the snapshot is whole.
func (s *Snapshot) Check() error {
	if err := cmp.Or(s.Identity.Check(), s.checkContract()); err != nil {
		return err
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.Files)), allFiles) {
		if _, has := s.Files[name]; !has {
			return fmt.Errorf("files: %s is missing", name)
		} else if err := plugin.OneOf("files", name, allFiles...); err != nil {
			return err
		}
	}
	var source source
	var meta meta
	var m manifest
	err := cmp.Or(
		in(sourceFile, yaml.Unmarshal([]byte(s.Files[sourceFile]), &source)),
		in(metaFile, yaml.Unmarshal([]byte(s.Files[metaFile]), &meta)),
		in(manifestFile, plugin.Decode([]byte(s.Files[manifestFile]), &m)),
	)
	err = cmp.Or(err,
		in(sourceFile, same("source_id", source.ID, s.SourceID), same("source_slug", source.Slug, s.SourceSlug)),
		in(metaFile, same("source_id", meta.SourceID, s.SourceID), same("source_slug", meta.SourceSlug, s.SourceSlug), same("snapshot_id", meta.SnapshotID, s.SnapshotID)),
		in(manifestFile, same("contract_version", m.ContractVersion, ContractVersion), same("source_id", m.SourceID, s.SourceID),
			same("source_slug", m.SourceSlug, s.SourceSlug), same("snapshot_id", m.SnapshotID, s.SnapshotID)),
	)
	if err == nil {
		err = s.checkRows(&m)
	}
	return cmp.Or(err, in(manifestFile, same("hash", m.Hash, s.hash())))
}

func (s *Snapshot) checkRows(m *manifest) error {
	modules, dirty := map[owner]*digestRow{}, false
	known := func(own owner) error {
		if modules[own] == nil {
			return fmt.Errorf("module_name, module_path: %q at %q is not in %s", own.Module, own.ModulePath, digestsFile)
		}
		return nil
	}
	err := eachRow(s, m, digestsFile, func(r *digestRow) error {
		if !versionLabel().MatchString(r.Version) {
			return fmt.Errorf("version: %q is not a version label", r.Version)
		} else if modules[r.owner] != nil {
			return fmt.Errorf("module_path: %q is listed twice", r.ModulePath)
		}
		modules[r.owner], dirty = r, dirty || r.Dirty
		return cmp.Or(present("module_name", r.Module), local("module_path", r.ModulePath), present("hash", r.Hash), present("digest", r.Digest))
	})
	if err != nil {
		return err
	} else if len(modules) == 0 {
		return fmt.Errorf("%s: no module was extracted", digestsFile)
	}
	return cmp.Or(
		eachRow(s, m, filesFile, func(r *fileRow) error {
			return cmp.Or(known(r.owner), local("path", r.Path), present("digest", r.Digest))
		}),
		eachRow(s, m, packagesFile, func(r *packageRow) error {
			return cmp.Or(known(r.owner), present("name", r.Name), present("kind", r.Kind), present("hash", r.Hash))
		}),
		eachRow(s, m, symbolsFile, func(r *symbolRow) error {
			return cmp.Or(known(r.owner), present("package", r.Package), present("name", r.Name), present("kind", r.Kind), local("file", r.File),
				plugin.OneOf("visibility", r.Visibility, plugin.Exported, plugin.Internal), present("hash", r.Hash))
		}),
		eachRow(s, m, edgesFile, func(r *edgeRow) error {
			if err := known(r.owner); err != nil {
				return err
			}
			return cmp.Or(plugin.OneOf("type", r.Type, plugin.RelationTypes...), present("from", r.From), present("to", r.To), present("package", r.Package),
				same("version", r.Version, modules[r.owner].Version), same("hash", r.Hash, modules[r.owner].Hash))
		}),
		in(manifestFile, same("dirty", m.Dirty, dirty)),
	)
}

// A Record is the hash of a symbol or, where File is empty, of the package of that name.
type Record struct{ Module, File, Name, Kind, Hash string }

// Records lists those of a snapshot.
func (s *Snapshot) Records() (records []Record, err error) {
	var m manifest
	if err := in(manifestFile, plugin.Decode([]byte(s.Files[manifestFile]), &m)); err != nil {
		return nil, err
	}
	err = cmp.Or(
		eachRow(s, &m, packagesFile, func(r *packageRow) error {
			records = append(records, Record{Module: r.ModulePath, Name: r.Name, Hash: r.Hash})
			return nil
		}),
		eachRow(s, &m, symbolsFile, func(r *symbolRow) error {
			records = append(records, Record{r.ModulePath, r.File, r.QualifiedName, r.Kind, r.Hash})
			return nil
		}),
		in(manifestFile, same("hash", m.Hash, s.hash())),
	)
	return records, err
}
