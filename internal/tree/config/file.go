package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/detect"
)

// FileName is the slash path of the config file from the root.
const FileName = ".compass/config.toml"

// version is the latest format of the file, and that of one which names none.
const version = 1

// MaxFileBytes is the size of the largest config file.
const MaxFileBytes = 1 << 20

// Read returns what the config file alone says of the tree at root.
func Read(root string) (Settings, error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return Settings{}, fmt.Errorf("can't scan %s: %w", root, cause(err))
	}
	defer func() { _ = folder.Close() }()
	settings := defaults()
	err = settings.readFile(folder)
	return settings, err
}

// Parse is Read for a file's bytes. Its errors start with name.
func Parse(name string, data []byte) (Settings, error) {
	settings := defaults()
	err := settings.decode(name, data)
	return settings, err
}

// readFile applies the config file, if there is one.
func (s *Settings) readFile(root *os.Root) error {
	name := filepath.Join(root.Name(), FileName)
	info, err := root.Stat(FileName)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil
	case err != nil:
		return fmt.Errorf("%s: %w", name, cause(err))
	case !info.Mode().IsRegular() || info.Size() > MaxFileBytes:
		return fmt.Errorf("%s: not a regular file of at most 1 MiB", name)
	}
	data, err := root.ReadFile(FileName)
	if err != nil {
		return fmt.Errorf("%s: %w", name, cause(err))
	}
	return s.decode(name, data)
}

func (s *Settings) decode(name string, data []byte) error {
	decoder := toml.NewDecoder(bytes.NewReader(detect.Text(data))).DisallowUnknownFields()
	// A later version explains unknown keys, so it comes first.
	if err := decoder.Decode(s); s.Version > version {
		return fmt.Errorf("%s: version %d is for a newer Compass, and this one reads version %d; upgrade Compass", name, s.Version, version)
	} else if err != nil {
		return locate(name, err)
	}
	if key, err := s.check(); err != nil {
		return fmt.Errorf("%s: %s: %w", name, key, err)
	}
	return nil
}

// locate puts the line in front of a decoding error.
func locate(name string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var all []error
		for _, each := range unknown.Errors {
			line, _ := each.Position()
			all = append(all, fmt.Errorf("%s:%d: unknown key %q", name, line, strings.Join(each.Key(), ".")))
		}
		return errors.Join(all...)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		name = fmt.Sprintf("%s:%d", name, line)
		// The decoder words a value of the wrong type in terms of Go's struct fields.
		if setting := settingOf(malformed.Key()); setting != nil && strings.Contains(err.Error(), "struct field") {
			return fmt.Errorf("%s: %s: expected %s", name, malformed.Key()[0], describeType(setting))
		} else if strings.Contains(err.Error(), "struct field") && len(malformed.Key()) > 0 {
			return fmt.Errorf("%s: %s: the value is of the wrong type", name, strings.Join(malformed.Key(), "."))
		}
	}
	return fmt.Errorf("%s: %s", name, strings.TrimPrefix(err.Error(), "toml: "))
}

func settingOf(key toml.Key) *pflag.Flag {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	Declare(flags)
	return flags.Lookup(strings.ReplaceAll(strings.Join(key, "."), "_", "-"))
}
