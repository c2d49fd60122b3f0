package builtin

// Some manifests are programs, which Compass never runs. It takes what they state as
// literals, or through a constant that is one.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/lazy"
)

const quotedText = `(?:"([^"\n]*)"|'([^'\n]*)')`

var (
	onlyText     = lazy.Regexp(`^` + quotedText + `$`)
	hashComment  = lazy.Regexp(`"""(?s:.*?)"""|'''(?s:.*?)'''|` + quotedText + `|#.*`)
	slashComment = lazy.Regexp(quotedText + `|//.*|/\*(?s:.*?)\*/`)
	constant     = lazy.Regexp(`(?m)^(?:(?:lazy |private )*val |def )?(\w+)(?: *: *[\w\[\]]+)? *= *`)
)

// A script is a manifest's text, without its comments.
type script string

func newScript(text string, comment *regexp.Regexp) script {
	return script(comment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '#' || match[0] == '/' || strings.HasPrefix(match, `"""`) || strings.HasPrefix(match, "'''") {
			return ""
		}
		return match
	}))
}

// expand returns what a name was set to, if that was done once, and any other expression as it is.
func (s script) expand(expression string) string {
	value, times := "", 0
	for _, at := range constant().FindAllStringSubmatchIndex(string(s), -1) {
		if string(s[at[2]:at[3]]) == expression {
			value, times = upTo(string(s[at[1]:]), "\n"), times+1
		}
	}
	if times == 1 {
		return value
	}
	return expression
}

func (s script) text(expression string) string {
	if match := onlyText().FindStringSubmatch(s.expand(strings.TrimSpace(expression))); match != nil {
		return literal(match[1] + match[2])
	}
	return ""
}

var (
	sbtSetting    = lazy.Regexp(`(?m)(^|[\s(,])(?:ThisBuild */ *)?(name|version|description)(?: in ThisBuild)? *:= *`)
	sbtDependency = lazy.Regexp(`"([\w.-]+)"\s*%{1,3}\s*"([\w.-]+)"\s*%\s*(?:"[^"\n]*"|[\w.]+)(\s*%\s*(?:Test|"test))?`)
)

// readSbt takes a setting that stands at the top, or else one that every project agrees on.
func readSbt(text string, e *plugin.Entries) error {
	s := newScript(text, slashComment())
	top, nested := map[string]string{}, map[string]string{}
	for _, at := range sbtSetting().FindAllStringSubmatchIndex(string(s), -1) {
		key, value := string(s[at[4]:at[5]]), s.text(upTo(string(s[at[1]:]), ",)\n"))
		if earlier, seen := nested[key]; at[3] == 0 || s[at[3]-1] == '\n' {
			top[key] = value
		} else if !seen {
			nested[key] = value
		} else if earlier != value {
			nested[key] = ""
		}
	}
	setting := func(key string) string { return cmp.Or(top[key], nested[key]) }
	name(e, setting("name"), setting("version"), setting("description"))
	for _, match := range sbtDependency().FindAllStringSubmatch(string(s), -1) {
		if match[3] == "" {
			e.Dependencies = append(e.Dependencies, match[1]+":"+match[2])
		}
	}
	return nil
}

var (
	gemSetting    = lazy.Regexp(`(?m)(?:^|[\s.(,])(name|version|description|summary)\s*=\s*` + quotedText + `\s*(?:[,)]|$|\.freeze)`)
	gemDependency = lazy.Regexp(`add_(?:runtime_)?dependency[\s(]+["']([^"']+)`)
)

func readGemspec(text string, e *plugin.Entries) error {
	values := map[string]string{}
	for _, match := range gemSetting().FindAllStringSubmatch(text, -1) {
		values[match[1]] = cmp.Or(values[match[1]], literal(match[2]+match[3]))
	}
	name(e, values["name"], values["version"], cmp.Or(values["summary"], values["description"]))
	for _, match := range gemDependency().FindAllStringSubmatch(text, -1) {
		e.Dependencies = append(e.Dependencies, match[1])
	}
	return nil
}

var projectCall = lazy.Regexp(`(?im)^\s*project\s*\(\s*["']?([\w.+-]+)(?:[^)]*?\bversion[\s:]+["']?(\d[\w.+-]*))?`)

// readProjectCall serves CMake and Meson.
func readProjectCall(text string, e *plugin.Entries) error {
	if match := projectCall().FindStringSubmatch(string(newScript(text, hashComment()))); match != nil {
		name(e, match[1], match[2], "")
	}
	return nil
}
