package detect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/ignore"
	"github.com/compass-graph/compass/detect/internal/rules"
)

// An association is one of Options.Associations.
type association struct {
	pattern ignore.List
	// language is nil for "none". header is its dialect for header files, if it has one.
	language, header *Language
}

const noLanguage, headerSuffix = "none", "-header"

func parseAssociations(written []string, languages []Language) (parsed []association, err error) {
	dialect := func(name string) *Language {
		if at := slices.IndexFunc(languages, func(l Language) bool { return l.Dialect == name }); at >= 0 {
			return &languages[at]
		}
		return nil
	}
	for _, text := range written {
		at := strings.LastIndexByte(text, '=')
		if at < 0 {
			return nil, fmt.Errorf("%q is not of the form GLOB=LANGUAGE, as \"*.inc=php\" is", text)
		}
		pattern, err := rules.CompileOption(strings.TrimSpace(text[:at]))
		if err != nil {
			return nil, err
		}
		if pattern.Negated {
			return nil, fmt.Errorf("%q starts with \"!\"; write the exception as a later GLOB=LANGUAGE", text)
		}
		name := strings.ToLower(strings.TrimSpace(text[at+1:]))
		if dialect(name) == nil && name != noLanguage {
			return nil, fmt.Errorf("%q names no known language; choose from %s", text, choices(languages))
		}
		parsed = append(parsed, association{ignore.List{pattern}, dialect(name), dialect(name + headerSuffix)})
	}
	return parsed, nil
}

func choices(languages []Language) string {
	var names []string
	for _, language := range languages {
		names = append(names, language.Dialect)
	}
	return strings.Join(append(names, noLanguage), ", ")
}

// associate returns the language that the user chose for a file, given the usual one for its name.
func (c *classifier) associate(slashPath string, usual *Language) (_ *Language, chosen bool) {
	for _, a := range slices.Backward(c.associations) {
		if !a.matches(slashPath) {
			continue
		}
		if a.header != nil && usual != nil && strings.HasSuffix(usual.Dialect, headerSuffix) {
			return a.header, true
		}
		return a.language, true
	}
	return nil, false
}

// matches reports whether the pattern matches a file, or a folder above it.
func (a *association) matches(file string) bool {
	for name := file; name != "."; name = path.Dir(name) {
		if a.pattern.Match(name, name != file) != nil {
			return true
		}
	}
	return false
}
