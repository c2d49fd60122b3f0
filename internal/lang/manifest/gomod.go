package manifest

import (
	"errors"

	"golang.org/x/mod/modfile"
)

// GoMod reads a go.mod. Beside an error about a directive that it doesn't know, it returns what
// the go command would read of a dependency's go.mod, which has no replacements.
func GoMod(text []byte) (*modfile.File, error) {
	file, err := modfile.Parse("go.mod", text, keepVersion)
	if err != nil {
		file, _ = modfile.ParseLax("go.mod", text, keepVersion)
	}
	return file, goFault(err)
}

// GoWork reads a go.work. It returns nil for a broken one.
func GoWork(text []byte) (*modfile.WorkFile, error) {
	file, err := modfile.ParseWork("go.work", text, keepVersion)
	return file, goFault(err)
}

// keepVersion accepts a branch's name for a version, as the go command does.
func keepVersion(_, version string) (string, error) { return version, nil }

func goFault(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok {
		return Fault{list[0].Pos.Line, list[0].Err.Error()}
	}
	return err
}
