package codeindex

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/config"
)

const maxProgramBytes = 1 << 30

// commandKey changes with a command's words, and with any file of the repository that one names.
func (x *Index) commandKey(command []string) string {
	recipe := fingerprint.For("command")
	for _, word := range command {
		recipe.Text("word", word)
		if filepath.IsLocal(word) {
			if content, err := disk.Read(filepath.Join(x.Engine.Root, word), maxProgramBytes); err == nil {
				recipe.Digest("file", fingerprint.Of(content.Data))
			}
		}
	}
	return recipe.Key().String()
}

// grant returns the file whose presence says that the user trusts a command in this
// repository. It lies with the user's settings, where no clone can bring one.
func (x *Index) grant(command []string) (string, error) {
	settings, err := os.UserConfigDir()
	key := fingerprint.For("trust").Text("root", x.Engine.Root).Text("command", x.commandKey(command)).Key()
	return filepath.Join(settings, "compass", "trusted", key.String()), err
}

// mayRun returns an error that says how to allow a command, unless the user has.
func (x *Index) mayRun(command []string) error {
	if len(command) == 0 || x.Trust {
		return nil
	}
	if name, err := x.grant(command); err == nil {
		if _, err := os.Stat(name); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%q is not trusted, or has changed since; read it, then run `%s`, or pass --trust for one run", strings.Join(command, " "), nextTrust)
}

// A Trusted lists the programs that [Index.TrustPrograms] dealt with.
type Trusted struct {
	Commands [][]string `json:"commands"`
	Next     string     `json:"next"`
}

// TrustPrograms lets the adapters and plugins of the config run, as they now are, or takes that back.
func (x *Index) TrustPrograms(revoke bool) (*Trusted, error) {
	written := []any{x.Config.InspectAdapter}
	for _, unit := range x.Config.Units {
		written = append(written, unit.Adapter, unit.Plugin)
	}
	result := &Trusted{Commands: [][]string{}, Next: nextPreview}
	for _, value := range written {
		command := config.Words(value)
		if command == nil {
			continue
		}
		name, err := x.grant(command)
		if err == nil && revoke {
			err = os.RemoveAll(name)
		} else if err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, fmt.Appendf(nil, "%s\n%q\n", x.Engine.Root, command), 0o600))
		}
		if err != nil {
			return nil, fmt.Errorf("record the trust: %w", err)
		}
		result.Commands = append(result.Commands, command)
	}
	return result, nil
}
