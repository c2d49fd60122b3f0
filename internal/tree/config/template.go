package config

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

//go:embed template.toml
var template []byte

// Create writes a config file in which every setting is a comment. It leaves one
// that exists as it is.
func Create(root string) (created bool, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("write %s: %w", filepath.Join(root, FileName), cause(err))
		}
	}()
	folder, err := os.OpenRoot(root)
	if err != nil {
		return false, err
	}
	defer func() { _ = folder.Close() }()
	if err := folder.MkdirAll(path.Dir(FileName), 0o777); err != nil {
		return false, err
	}
	file, err := folder.OpenFile(FileName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	_, err = file.Write(template)
	return true, errors.Join(err, file.Close())
}
