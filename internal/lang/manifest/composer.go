package manifest

import (
	"slices"
	"strings"
)

// composerTables are the members that Compass reads and that must be objects, and composerStrings
// those that must be strings.
const (
	composerTables  = "require autoload autoload-dev autoload.psr-4 autoload.psr-0 autoload-dev.psr-4 autoload-dev.psr-0"
	composerStrings = "name type description"
)

// Composer reads a composer.json or a composer.lock. Beside an error about a value of the wrong
// type, it returns the whole document.
func Composer(text []byte) (*Value, error) {
	document, err := JSON(text)
	if document != nil && !isPHPMap(document) {
		return nil, Fault{document.Line, "expected an object"}
	}
	for key := range strings.FieldsSeq(composerStrings) {
		if v := document.Get(key); v != nil && v.Kind != String {
			return document, Fault{v.Line, key + ": expected a string"}
		}
	}
	for key := range strings.FieldsSeq(composerTables) {
		v := document.Get(strings.Split(key, ".")...)
		if v != nil && !isPHPMap(v) {
			return document, Fault{v.Line, key + ": expected an object"}
		}
		for _, folders := range v.Items() {
			if strings.Contains(key, "psr") && slices.ContainsFunc(folders.All(), func(f *Value) bool { return f.Kind != String }) {
				return document, Fault{folders.Line, key + "." + folders.Key + ": expected a folder or a list of folders"}
			}
		}
	}
	return document, err
}

// isPHPMap accepts an empty list too, since PHP writes an empty map as one.
func isPHPMap(v *Value) bool { return v.Kind == Table || v.Kind == List && len(v.items) == 0 }
