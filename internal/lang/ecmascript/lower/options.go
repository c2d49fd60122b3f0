package lower

// This file notes the options of the tools that import names automatically. Any
// script may set a plugin up, so they are facts of that script and no project setting.

import (
	"encoding/json"
	"path/filepath"
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

const pluginPrefix = "unplugin-"

// pluginCall notes the options of a plugin that imports names automatically.
func (l *lowerer) pluginCall(callee string, argument *node) {
	if len(callee) > maxLiteral {
		return
	}
	from := l.imports[strings.TrimSuffix(callee, ".default")]
	if strings.HasPrefix(callee, "require(") {
		from = callee
	}
	var tool string
	switch _, from, _ = strings.Cut(from, pluginPrefix); {
	case strings.Contains(from, "/resolvers"):
		return
	case strings.HasPrefix(from, "vue-components/"):
		tool = ComponentsOptions
	case strings.HasPrefix(from, "auto-import/"):
		tool = AutoImportOptions
	default:
		return
	}
	if argument == nil {
		l.noteOptions(tool, &manifest.Value{Kind: manifest.Table})
	} else if !l.notedCallees[callee] {
		l.notedCallees[callee] = true
		for _, options := range l.config().Objects.All(callee) {
			l.noteOptions(tool, options)
		}
	}
}

// defaultExport notes what a default export is to Vue or to Nuxt, before it is lowered.
func (l *lowerer) defaultExport(value *node) {
	components := l.entry(value, "components").Kind()
	if l.component.framework != 0 {
		l.markOptions(value)
	} else if components == js.Array || components == js.Boolean || l.entry(value, "srcDir") != nil || l.entry(value, "imports") != nil ||
		l.entry(value, "extends").Kind() == js.Array {
		l.noteNuxtOptions() // the rules know whether this file is Nuxt's
	}
}

func (l *lowerer) noteNuxtOptions() {
	if !l.notedCallees[NuxtOptions] {
		l.notedCallees[NuxtOptions] = true
		l.noteOptions(NuxtOptions, l.config().Exported)
	}
}

// An extractor knows no path, so the script is read as if it lay in one of these
// folders and ran in the other. They are deep enough for any "../".
const (
	scriptFolder  = "script/_/_/_/_/_/_/_/_/_/_/_/_"
	projectFolder = "project/_/_/_/_/_/_/_/_/_/_/_/_"
)

func (l *lowerer) config() *manifest.ToolConfig {
	if l.toolConfig == nil {
		l.toolConfig = manifest.ParseToolConfig(scriptFolder+"/config", projectFolder, l.source)
	}
	return l.toolConfig
}

// optionKeys are the options that decide which names are imported from where.
const optionKeys = " collapseSamePrefixes components deep dir directoryAsNamespace dirs extends extensions globalNamespaces" +
	" globs globsExclude ignore imports modules nitro pinia prefix serverDir srcDir vueTemplate "

func (l *lowerer) noteOptions(tool string, options *manifest.Value) {
	kept := map[string]any{}
	for _, option := range options.Items() {
		if strings.Contains(optionKeys, " "+option.Key+" ") {
			kept[option.Key] = plain(option)
		}
	}
	text, _ := json.Marshal(kept) // it holds only strings, booleans, lists and maps
	l.note(tool, facts.Field, l.b.Literal(l.str, string(text)))
}

// plain returns a value as JSON holds it, and nil for what only running the script would tell.
func plain(v *manifest.Value) any {
	switch v.Kind {
	case manifest.Scalar:
		return v.IsTrue()
	case manifest.String:
		return withoutPlace(v.Literal)
	case manifest.List:
		items := []any{}
		for _, item := range v.Items() {
			items = append(items, plain(item))
		}
		return items
	case manifest.Table:
		members := map[string]any{}
		for _, member := range v.Items() {
			members[withoutPlace(member.Key)] = plain(member)
		}
		return members
	}
	return nil
}

// withoutPlace makes a path that the script computed start with InFolder or InProject.
func withoutPlace(text string) string {
	file, isPlaced := strings.CutPrefix(text, manifest.Placed)
	if !isPlaced {
		return text
	}
	start, base := InProject, projectFolder
	if strings.HasPrefix(file, "script") {
		start, base = InFolder, scriptFolder
	}
	rest, _ := filepath.Rel(base, file) // both are relative, and base has no ".."
	return start + filepath.ToSlash(rest)
}
