package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/all"
)

// declareProject adds the flags that describe a project. The result opens one, once they are parsed.
func declareProject(flags *pflag.FlagSet) func(projectFile string) (api.Composite, error) {
	tsconfig := flags.String("tsconfig", "", "the tsconfig `FILE` of a package.json (default: the tsconfig.json beside it)")
	importName := flags.String("import-name", "", "import a Python project by this `NAME` (default: from its metadata)")
	force := flags.Bool("force", false, "ignore the caches")
	flags.String("cache-dir", "", "keep the caches in `DIR` (default: compass/api in the user's cache folder)")
	flags.String("timeout", "", "end any child process after this `TIME`, such as 90s (default 30s, but see the next two)")
	flags.String("tsc-timeout", "", "the `TIME` for tsc --showConfig (default 15s)")
	flags.String("gradle-timeout", "", "the `TIME` for Gradle (default 120s)")
	flags.SortFlags = false
	return func(projectFile string) (api.Composite, error) {
		p, err := apiSettings(flags)
		if err != nil {
			return api.Composite{}, err
		}
		p.File, p.TSConfig, p.ImportName, p.Force = projectFile, *tsconfig, *importName, *force
		return all.Open(p)
	}
}

// apiSettings reads the timeouts and the cache's folder from flags, if it has them, and then from
// COMPASS_API_* variables. A repository's config file has no say in what runs for how long.
func apiSettings(flags *pflag.FlagSet) (p api.Project, err error) {
	lookUp := func(name string) (source, value string) {
		if flag := flags.Lookup(name); flag != nil && flag.Changed {
			return "--" + name, flag.Value.String()
		}
		source = "COMPASS_API_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		return source, os.Getenv(source)
	}
	var given [3]time.Duration
	for i, name := range [...]string{"timeout", "tsc-timeout", "gradle-timeout"} {
		source, value := lookUp(name)
		if value == "" {
			continue
		}
		if _, err := strconv.ParseFloat(value, 64); err == nil {
			value += "s"
		}
		if given[i], err = time.ParseDuration(value); err != nil || given[i] <= 0 {
			return p, fmt.Errorf("%s: %q is not a time above 0, such as 90s", source, value)
		}
	}
	usual := api.DefaultTimeouts()
	p.Timeouts = api.Timeouts{
		Tool:       cmp.Or(given[0], usual.Tool),
		ShowConfig: cmp.Or(given[1], given[0], usual.ShowConfig),
		Gradle:     cmp.Or(given[2], given[0], usual.Gradle),
	}
	if _, dir := lookUp("cache-dir"); dir != "" {
		p.CacheDir, err = filepath.Abs(dir)
	} else if home, err := os.UserCacheDir(); err == nil { // without one, nothing is kept
		p.CacheDir = filepath.Join(home, "compass", "api")
	}
	return p, err
}

// extractionMode returns the mode that the flag or a variable gives, or "".
func extractionMode(flag string) (api.Mode, error) {
	source, name := "--extraction-mode", flag
	for _, variable := range [...]string{"COMPASS_EXTRACTION_MODE", "SDK_CHAT_EXTRACTION_MODE"} {
		if name == "" {
			source, name = variable, os.Getenv(variable)
		}
	}
	if name == "" {
		return "", nil
	}
	mode, err := api.ParseMode(strings.ToLower(name))
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	return mode, nil
}
