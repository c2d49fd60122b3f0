package api

// This file keeps passwords and keys out of an index, which users commit.
//
// Other strings stay: a default such as "utf-8" is part of an API, and a constant's
// new value breaks consumers.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/secret"
)

// hideSecrets also runs on a saved index, so that one which has a value compares as equal to one that hides it.
func (x *Index) hideSecrets() {
	for _, m := range x.Modules {
		m.Doc = secret.Hide(m.Doc)
		for d := range m.All() {
			d.Doc = secret.Hide(d.Doc)
			d.hide(d.Name, &d.Value, "")
			if _, _, isValue := cutString(d.Type); isValue && (d.Kind == Constant || d.Has(Readonly)) { // as in TypeScript
				d.hide(d.Name, &d.Type, "")
			}
			for i := range d.Params {
				d.hide(d.Params[i].Name, &d.Params[i].Default, "=")
			}
		}
	}
}

// hide rewrites the value of a name, and the signature where it has that after a mark.
func (d *Decl) hide(name string, value *string, mark string) {
	shown := secret.Hide(*value)
	prefix, content, isString := cutString(*value)
	if isString && secret.IsName(name) && !isMarker(name, content) {
		shown = prefix + secret.Hidden + prefix[len(prefix)-1:]
	}
	if shown != *value {
		d.Signature = strings.NewReplacer(mark+*value, mark+shown, mark+" "+*value, mark+" "+shown).Replace(d.Signature)
		*value = shown
	}
}

// cutString returns the opening of a single string, such as b", and its content.
func cutString(literal string) (prefix, content string, ok bool) {
	open := strings.IndexAny(literal, "\"'`")
	if open < 0 || open > len("rb") || len(literal) < open+2 || literal[len(literal)-1] != literal[open] {
		return "", "", false
	}
	content = literal[open+1 : len(literal)-1]
	return literal[:open+1], content, !strings.Contains(content, literal[open:open+1]+" | ")
}

// isMarker reports whether a string is a label and no secret, as in TOKEN = "token" or pad_token = "<pad>".
func isMarker(name, content string) bool {
	letters := strings.NewReplacer("_", "", "-", "", " ", "")
	return len(content) <= 2 || strings.ContainsAny(content[:1], "<[") ||
		strings.Contains(strings.ToLower(letters.Replace(name)), strings.ToLower(letters.Replace(content)))
}
