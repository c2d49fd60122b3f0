package cfamily

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals:  []mend.Literal{{Open: `R"`, Is: mend.Multiline, Closer: rawString}, mend.String, mend.Character},
	Decorator: "template",
	Visible:   preproc.Code,
}

// rawString reads R"tag(text)tag".
func rawString(_, rest string) (int, string) {
	const maxTag = 16
	tag, _, ok := strings.Cut(rest[len(`R"`):min(len(rest), len(`R"(`)+maxTag)], "(")
	if !ok || strings.ContainsAny(tag, "\" \n") {
		return 0, ""
	}
	return len(`R"(`) + len(tag), ")" + tag + `"`
}
