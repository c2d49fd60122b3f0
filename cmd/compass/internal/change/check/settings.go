package check

import (
	"fmt"

	"github.com/compass-graph/compass/internal/tree/config"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// A ConfigError is a fault in the config file of the tree that is judged.
type ConfigError struct{ error }

// Config returns what the config file says of the working tree or of the index,
// and whether git had the say. A file that is staged for removal says nothing. One
// that neither the index nor HEAD has is the user's own, and is read from the disk.
func Config(repository *gitsource.Repository, root string, staged bool) (settings config.Settings, fromGit bool, err error) {
	var data []byte
	if staged {
		if data, fromGit, err = stagedConfig(repository); err != nil {
			return settings, false, err
		}
	}
	if fromGit {
		settings, err = config.Parse(stagedConfigName, data)
	} else {
		settings, err = config.Read(root)
	}
	if err != nil {
		return settings, fromGit, ConfigError{err}
	}
	return settings, fromGit, nil
}

const stagedConfigName = "the staged " + config.FileName

func stagedConfig(repository *gitsource.Repository) (data []byte, tracked bool, err error) {
	index, err := repository.Index()
	if err != nil {
		return nil, false, err
	}
	if index.At(repository.Lead+config.FileName) == nil {
		tracked, err = repository.IsCommitted(config.FileName)
		return nil, tracked, err
	}
	data, found, err := index.ReadFile(config.FileName, config.MaxFileBytes)
	if err == nil && !found {
		err = ConfigError{fmt.Errorf("%s: not a staged file of at most 1 MiB", stagedConfigName)}
	}
	return data, true, err
}
