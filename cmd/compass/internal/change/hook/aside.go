package hook

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/internal/base/disk"
)

func asideSuffix(name string) string { return "." + name + ".before-compass" }

// asidePath is where a hook goes that can't take a block. It keeps its name, on
// which it may dispatch, and its depth, so that a relative link or "../" still holds.
func asidePath(folder, name string) string {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	return filepath.Join(folder+asideSuffix(name), name)
}

// runAside first gives the hook a link to each of its old neighbours, among which
// it may look for helpers. It does so at each run, as helpers come later too.
func runAside(name string) string {
	return `compass_hooks=$(CDPATH= cd -- "$(dirname -- "$0")" && pwd -P)
compass_aside=$compass_hooks` + asideSuffix(name) + `
for compass_file in "$compass_hooks"/* "$compass_hooks"/.[!.]*; do
	compass_link=$compass_aside/${compass_file##*/}
	if [ -d "$compass_aside" ] && [ -e "$compass_file" ] && [ "${compass_file##*/}" != ` + name + ` ] && [ ! -e "$compass_link" ]; then
		ln -s "../${compass_hooks##*/}/${compass_file##*/}" "$compass_link"
	fi
done
if [ -x "$compass_aside/` + name + `" ]; then "$compass_aside/` + name + `" "$@" || exit; fi
`
}

func setAside(hook, aside string) error {
	if exists(aside) {
		return fmt.Errorf("%s is in the way of setting %s aside; remove one of them", aside, hook)
	}
	if err := os.MkdirAll(filepath.Dir(aside), 0o777); err != nil {
		return err
	}
	return disk.Rename(hook, aside)
}

// putBack leaves the folder if the hook wrote a file of its own there.
func putBack(aside, hook string) error {
	if err := disk.Rename(aside, hook); err != nil {
		return err
	}
	folder := filepath.Dir(aside)
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink && err == nil {
			err = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	_ = os.Remove(folder)
	return err
}
