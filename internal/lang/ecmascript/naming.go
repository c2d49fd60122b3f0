package ecmascript

// This file holds the rules by which the auto-import tools name a file.

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/lang/ecmascript/markup"
)

// pascal turns date-picker into DatePicker, as Vue does.
func pascal(name string) string { return markup.Capital(markup.Camel(name)) }

// wordsOf splits a name at separators and changes of case, as Nuxt does: UIButton is UI and Button.
func wordsOf(name string) (words []string) {
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-_/.", r) }) {
		letters, start := []rune(piece), 0
		isSmall := func(i int) bool {
			return i < len(letters) && !unicode.IsUpper(letters[i]) && !unicode.IsDigit(letters[i])
		}
		for i := 1; i < len(letters); i++ {
			if unicode.IsUpper(letters[i]) && (isSmall(i-1) || isSmall(i+1)) {
				words, start = append(words, string(letters[start:i])), i
			}
		}
		words = append(words, string(letters[start:]))
	}
	return words
}

func joinPascal(words []string) string { return pascal(strings.Join(words, "-")) }

// nuxtWords puts the words of a component's folders before those of its name, except those that the name starts with.
func nuxtWords(folders, name []string) []string {
	for kept := range folders {
		shared := folders[kept:]
		startsName := len(shared) <= len(name) && slices.EqualFunc(shared, name[:len(shared)], strings.EqualFold)
		// Item/Item/Item.vue is Item.
		repeats := len(shared) > 1 && shared[0] == shared[1] && len(name) == 1 && strings.EqualFold(shared[0], name[0])
		if startsName || repeats {
			return slices.Concat(folders[:kept], name)
		}
	}
	return slices.Concat(folders, name)
}

// collapsed drops from each name what it repeats of the names before it.
func collapsed(names []string) (kept []string) {
	for _, name := range names {
		name = pascal(name)
		prefix := ""
		for _, earlier := range slices.Backward(kept) {
			prefix = earlier + prefix
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				name = rest
				break
			}
		}
		kept = append(kept, name)
	}
	return kept
}

// componentStem is a component's file name without its extension and Nuxt's suffixes.
func componentStem(file string) string {
	name := stem(file)
	for slices.Contains([]string{".client", ".server", ".global", ".island"}, path.Ext(name)) {
		name = stem(name)
	}
	return name
}

// maxFolders is the most folders that a component's name may be made of.
const maxFolders = 8

// componentKeys lists, folded, each name that a tool gives to a file if one of the folders
// around it holds the components. A prefix from the tool's options is no part of them.
func componentKeys(file string) (keys []string) {
	folders, name := strings.Split(path.Dir(file), "/"), componentStem(file)
	if strings.EqualFold(name, "index") {
		name = ""
	}
	for count := range min(len(folders), maxFolders) + 1 {
		inner := folders[len(folders)-count:]
		plain := append(slices.Clip(inner), name)
		for _, words := range [][]string{plain, collapsed(plain), nuxtWords(wordsOf(path.Join(inner...)), wordsOf(name))} {
			keys = append(keys, fold(strings.Join(words, "")))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// fold keeps the letters and digits of a name, in lower case.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// defaultPrefix marks a defaultName among the names of exports.
const defaultPrefix = "default "

// defaultName is the name under which a file's default export is imported automatically.
func defaultName(file string) string {
	name := path.Base(moduleKey(file))
	if words := wordsOf(name); strings.ContainsAny(name, "-_.") && len(words) > 0 {
		name = joinPascal(words)
		return strings.ToLower(name[:1]) + name[1:]
	}
	return name
}
