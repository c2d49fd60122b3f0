package codeindex

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// format is that of the pages, of the lists beside them, and of the review's file. One that
// states none has the first.
const format = 1

// stamp starts every file of the collection.
var stamp = fmt.Sprintf("collection: %s\nformat: %d\n", collection, format)

func checkFormat(found int) error {
	if found > format {
		return fmt.Errorf("format: %d is newer than the %d that this Compass knows; upgrade Compass", found, format)
	}
	return nil
}

// checkStamp reads nothing but the stamp of some YAML, since a newer format may shape the rest otherwise.
func checkStamp(text string) error {
	var found struct {
		Collection string
		Format     int
	}
	if yaml.Unmarshal([]byte(text), &found) != nil || found.Collection != collection {
		return nil
	}
	return checkFormat(found.Format)
}
