package gitrepo

// This file finds git's settings as git-config(1) describes: in the system's file, the
// user's, the repository's and the environment, in that order, with their includes.

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/lazy"
)

// Config holds the settings that bear on a scan of one repository.
type Config struct {
	// ExcludesFile is the path of the user's own ignore file, or "".
	ExcludesFile string
	IgnoreCase   bool
	// PlainLinks says that a symbolic link is checked out as a file which holds its target.
	PlainLinks bool
	// Bare says that the repository has no working tree, although it may have linked ones.
	Bare bool
	// IDSize is the length of an object's ID, in bytes.
	IDSize int
	// Inputs lists the files that the settings depend on, present or not.
	Inputs []string
}

const (
	maxConfigBytes  = 16 << 20
	maxIncludeDepth = 10 // git's own limit

	sha1Size, sha256Size = 20, 32
)

// A setting is one assignment. In its key, all but the subsection is in lower case.
type setting struct{ key, value string }

type configReader struct {
	Repository
	settings []setting
	inputs   []string
	// remotes are the URLs that a condition may ask about, wherever they are set.
	remotes []string
}

// ReadConfig returns a repository's settings. With an error, they are those read so far.
func (r Repository) ReadConfig() (*Config, error) {
	c := &configReader{Repository: r}
	err := c.readAll()
	if err == nil && slices.ContainsFunc(c.settings, func(s setting) bool { return strings.HasPrefix(s.key, "includeif."+onRemote) }) {
		c = &configReader{Repository: r, remotes: c.remoteURLs()}
		err = c.readAll()
	}
	config := &Config{
		IgnoreCase: isTrue(c.get("core.ignorecase", "")),
		PlainLinks: !isTrue(c.get("core.symlinks", "true")),
		Bare:       isTrue(c.get("core.bare", "")) && r.GitDir == r.Common,
		IDSize:     sha1Size,
		Inputs:     c.inputs,
	}
	if c.get("extensions.objectformat", "") == "sha256" {
		config.IDSize = sha256Size
	}
	if name := c.get("core.excludesfile", userFile("ignore")); name != "" {
		config.ExcludesFile = locate(name, r.Top)
	}
	return config, err
}

func (c *configReader) get(key, otherwise string) string {
	for _, s := range slices.Backward(c.settings) {
		if s.key == key {
			return s.value
		}
	}
	return otherwise
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

func (c *configReader) remoteURLs() (urls []string) {
	for _, s := range c.settings {
		if strings.HasPrefix(s.key, "remote.") && strings.HasSuffix(s.key, ".url") {
			urls = append(urls, s.value)
		}
	}
	return urls
}

func (c *configReader) readAll() error {
	for _, file := range append(sharedFiles(), filepath.Join(c.Common, "config")) {
		if err := c.readFile(file, 0); err != nil {
			return err
		}
	}
	if isTrue(c.get("extensions.worktreeconfig", "")) {
		if err := c.readFile(filepath.Join(c.GitDir, "config.worktree"), 0); err != nil {
			return err
		}
	}
	for _, s := range environmentSettings() {
		if err := c.add(s, c.Top, 0); err != nil {
			return err
		}
	}
	return nil
}

// sharedFiles lists the config files of the system and the user. Some may be "".
func sharedFiles() (files []string) {
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		file, named := os.LookupEnv("GIT_CONFIG_SYSTEM")
		if !named {
			file = systemFile()
		}
		files = append(files, file)
	}
	if file, named := os.LookupEnv("GIT_CONFIG_GLOBAL"); named {
		return append(files, file)
	}
	return append(files, userFile("config"), "~/.gitconfig")
}

// systemFile lies in the etc folder of the prefix where git is installed.
func systemFile() string {
	program, err := exec.LookPath("git")
	prefix := filepath.Dir(filepath.Dir(program))
	if runtime.GOOS != "windows" && (err != nil || prefix == "/usr") {
		prefix = "/"
	} else if err != nil {
		return ""
	}
	return filepath.Join(prefix, "etc", "gitconfig")
}

func userFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config"), "git", name)
}

// parameter matches 'key'='value', 'key=value' or 'key', which is how `git -c` passes a setting to a hook.
var parameter = lazy.Regexp(`'([^'=]*)(?:'?(=)'?((?:[^']|'\\[!']')*))?'`)

func environmentSettings() (settings []setting) {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset, it is 0
	for i := range count {
		key := os.Getenv(fmt.Sprint("GIT_CONFIG_KEY_", i))
		if key == "" {
			break
		}
		settings = append(settings, setting{normalKey(key), os.Getenv(fmt.Sprint("GIT_CONFIG_VALUE_", i))})
	}
	if passed := os.Getenv("GIT_CONFIG_PARAMETERS"); passed != "" {
		for _, match := range parameter().FindAllStringSubmatch(passed, -1) {
			value := strings.NewReplacer(`'\''`, "'", `'\!'`, "!").Replace(match[3])
			if match[2] == "" {
				value = "true"
			}
			settings = append(settings, setting{normalKey(match[1]), value})
		}
	}
	return settings
}

func normalKey(key string) string {
	first, last := strings.IndexByte(key, '.')+1, strings.LastIndexByte(key, '.')+1
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func (c *configReader) readFile(name string, depth int) error {
	if name == "" {
		return nil
	}
	file := locate(name, c.Top)
	if depth > maxIncludeDepth {
		return fmt.Errorf("read %s: includes are nested more than %d deep", file, maxIncludeDepth)
	}
	c.inputs = append(c.inputs, file)
	content, err := disk.Read(file, maxConfigBytes)
	if disk.IsGone(err) || errors.Is(err, fs.ErrPermission) { // git goes on too
		return nil
	}
	var found []setting
	if err == nil {
		found, err = parseConfig(string(content.Data))
	}
	if err != nil {
		return fmt.Errorf("read %s: %w", file, err)
	}
	for _, s := range found {
		if err := c.add(s, filepath.Dir(file), depth); err != nil {
			return err
		}
	}
	return nil
}

// add takes a setting of a file in some folder, and reads the file that it may include.
func (c *configReader) add(s setting, folder string, depth int) error {
	c.settings = append(c.settings, s)
	if s.value != "" && c.includes(s.key, folder) {
		return c.readFile(locate(s.value, folder), depth+1)
	}
	return nil
}
