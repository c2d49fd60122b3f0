package main

import (
	"github.com/compass-graph/compass/cmd/compass/internal/sources/drive"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/semantic"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// saveLayers also deletes the text of the Google documents that are no longer in their layer.
func saveLayers(root string, layers []*graphdoc.Layer) error {
	if err := layer.Save(root, layers...); err != nil {
		return err
	}
	for _, l := range layers {
		if l.Name == drive.Name {
			return drive.Tidy(root, l)
		}
	}
	return nil
}

// migrateLayers moves what the first release stored of Google documents out of git's
// sight. It needs no server. A layer that can't be read is left to those who report it.
func migrateLayers(root string) error {
	var migrated []*graphdoc.Layer
	if l, err := layer.Load(root, drive.Name); err == nil && layer.IsExposed(l) {
		if err := drive.Migrate(root, l); err != nil {
			return err
		}
		migrated = append(migrated, l)
	}
	if l, err := layer.Load(root, semantic.Name); err == nil && layer.IsExposed(l) {
		whole, err := semantic.Load(root)
		if err != nil {
			return err
		}
		migrated = append(migrated, semantic.Split(root, whole)...)
	}
	return layer.Save(root, migrated...)
}
