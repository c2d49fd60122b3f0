package gitrepo

// This file reads the text of a config file, by the syntax in git-config(1). The INI
// libraries each reject some files that git accepts, and that would stop a build.

import (
	"fmt"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// statement matches a comment, a header with its section and subsection, or a key with any "=" after it.
var statement = lazy.Regexp(`\A(?:[#;].*|\[([A-Za-z0-9.-]*)(?:[ \t\r]+"((?:[^"\\\n]|\\.)*)")?\]|([A-Za-z][A-Za-z0-9-]*)[ \t]*(=|\n|\z))`)

const spaces = " \t\r\n"

// parseConfig leaves bytes that are not UTF-8 as they are, since a value may be a path.
func parseConfig(text string) (settings []setting, err error) {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	section := ""
	for rest := strings.TrimLeft(text, spaces); rest != ""; rest = strings.TrimLeft(rest, spaces) {
		start := len(text) - len(rest)
		match := statement().FindStringSubmatch(rest)
		valid := match != nil
		if valid {
			rest = rest[len(match[0]):]
		}
		switch {
		case valid && match[0][0] == '[':
			section = strings.ToLower(match[1]) + "."
			if strings.HasSuffix(match[0], `"]`) {
				section += strings.NewReplacer(`\\`, `\`, `\`, "").Replace(match[2]) + "."
			}
		case valid && match[3] != "":
			value := "true"
			if match[4] == "=" {
				value, rest, valid = cutValue(rest)
			}
			settings = append(settings, setting{section + strings.ToLower(match[3]), value})
		}
		if !valid {
			return nil, fmt.Errorf("line %d is malformed", 1+strings.Count(text[:start], "\n"))
		}
	}
	return settings, nil
}

// cutValue returns the value that starts a text, and what follows it.
func cutValue(text string) (value, rest string, valid bool) {
	var read []byte
	kept := 0 // the length of read, without the spaces at its end
	quoted := false
	at := 0
	for ; at < len(text) && text[at] != '\n'; at++ {
		c := text[at]
		switch {
		case !quoted && (c == '#' || c == ';'):
			return string(read[:kept]), text[at:], true
		case !quoted && strings.IndexByte(spaces, c) >= 0:
			if len(read) > 0 {
				read = append(read, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			read = append(read, c)
		case at+1 == len(text):
		case text[at+1] == '\n': // the value goes on in the next line
			at++
		default:
			at++
			escape := strings.IndexByte(`nbt"\`, text[at])
			if escape < 0 {
				return "", "", false
			}
			read = append(read, "\n\b\t\"\\"[escape])
		}
		kept = len(read)
	}
	return string(read[:kept]), text[at:], !quoted
}
