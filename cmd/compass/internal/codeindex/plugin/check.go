package plugin

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

func required(field, value string) error {
	if value == "" {
		return fmt.Errorf("%s: missing", field)
	}
	return nil
}

// OneOf returns an error that names the field, unless its value is allowed.
func OneOf(field, value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s: %q is none of %s", field, value, strings.Join(allowed, ", "))
}

func checkEntries(source *Source, e *Entries) error {
	c := checker{source: source}
	err := cmp.Or(required("name", e.Name), required("kind", e.Kind), required("language", e.Language))
	for i, name := range e.Files {
		err = cmp.Or(err, c.file(fmt.Sprintf("entryFiles[%d]", i), name))
	}
	for i, name := range e.Commands {
		err = cmp.Or(err, c.file(fmt.Sprintf("commands[%d]", i), name))
	}
	return err
}

// A checker holds an outside plugin's reply to the contract, and adds what Compass owns.
type checker struct {
	source *Source
	lines  map[string]Lines
}

func (c *checker) file(field, name string) error {
	if c.source.File(name) == nil {
		return fmt.Errorf("%s: %q is not one of the module's files", field, name)
	}
	return nil
}

func (c *checker) linesOf(field, name string) (Lines, error) {
	if lines, ok := c.lines[name]; ok {
		return lines, nil
	}
	if err := c.file(field, name); err != nil {
		return nil, err
	}
	text, err := c.source.Read(name)
	if c.lines == nil {
		c.lines = map[string]Lines{}
	}
	c.lines[name] = SplitLines(text)
	return c.lines[name], err
}

func checkResult(source *Source, r *Result) error {
	if r.Version != Version {
		return fmt.Errorf("version: expected %q, found %q", Version, r.Version)
	}
	c := checker{source: source}
	for i := range r.Files {
		field, file := fmt.Sprintf("files[%d]", i), &r.Files[i]
		if _, seen := c.lines[file.Path]; seen {
			return fmt.Errorf("%s.path: %q is listed twice", field, file.Path)
		}
		lines, err := c.linesOf(field+".path", file.Path)
		if err = cmp.Or(err, required(field+".language", file.Language)); err != nil {
			return err
		}
		file.Lines, file.NonEmptyLines = len(lines), lines.NonEmpty()
	}
	for i := range r.Symbols {
		if _, listed := c.lines[r.Symbols[i].File]; !listed {
			return fmt.Errorf("symbols[%d].file: %q is not in files", i, r.Symbols[i].File)
		}
	}
	if err := c.symbols("symbols", r.Symbols, nil); err != nil {
		return err
	}
	for i, relation := range r.Relations {
		field := fmt.Sprintf("relations[%d]", i)
		err := cmp.Or(OneOf(field+".type", relation.Type, RelationTypes...), required(field+".from", relation.From), required(field+".to", relation.To))
		if from, _ := Place(relation.From); err == nil && !strings.HasPrefix(relation.From, PackagePrefix) {
			err = c.file(field+".from", from)
		}
		if to, _ := Place(relation.To); err == nil && (path.IsAbs(to) || strings.HasPrefix(path.Join(source.Path, to), "../")) {
			err = fmt.Errorf("%s.to: %q is outside the repository", field, relation.To)
		}
		if err != nil {
			return err
		}
	}
	// The order of a reply must not reach a hash or a page.
	slices.SortFunc(r.Files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	slices.SortFunc(r.Relations, func(a, b Relation) int {
		return cmp.Or(strings.Compare(a.From, b.From), strings.Compare(a.Type, b.Type), strings.Compare(a.To, b.To))
	})
	return nil
}

var kindWord = lazy.Regexp(`^[a-z][a-z0-9_-]*$`)

func (c *checker) symbols(list string, symbols []Symbol, parent *Symbol) error {
	for i := range symbols {
		field, s := fmt.Sprintf("%s[%d]", list, i), &symbols[i]
		if parent != nil {
			s.File, s.QualifiedName = cmp.Or(s.File, parent.File), cmp.Or(s.QualifiedName, parent.QualifiedName+"."+s.Name)
		}
		s.QualifiedName, s.EndLine = cmp.Or(s.QualifiedName, s.Name), cmp.Or(s.EndLine, s.Line)
		lines, err := c.linesOf(field+".file", s.File)
		switch err = cmp.Or(required(field+".name", s.Name), OneOf(field+".visibility", s.Visibility, Exported, Internal), err); {
		case err != nil:
			return err
		case !kindWord().MatchString(s.Kind):
			return fmt.Errorf("%s.kind: %q is not a word in lower case", field, s.Kind)
		case s.Line < 1 || s.Line > len(lines):
			return fmt.Errorf("%s.line: %s has no line %d", field, s.File, s.Line)
		case s.EndLine < s.Line || s.EndLine > len(lines):
			return fmt.Errorf("%s.endLine: %d is not from %d to %d", field, s.EndLine, s.Line, len(lines))
		}
		lines.Seal(s)
		if err := c.symbols(field+".members", s.Members, s); err != nil {
			return err
		}
	}
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.QualifiedName, b.QualifiedName))
	})
	return nil
}
