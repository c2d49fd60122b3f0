package words

import (
	"strings"
	"testing"
)

func TestEach(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader": "parse http header", "__read_line__": "read line", "net/url.go": "net url go",
		"sha256Sum": "sha256 sum", "allURLs": "all urls", "Größe, bitte!": "größe bitte", "": "",
		strings.Repeat("a", 99): strings.Repeat("a", maxLength),
	} {
		var got []string
		Each(text, new(Scratch), func(word []byte) { got = append(got, string(word)) })
		if strings.Join(got, " ") != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestStem(t *testing.T) {
	owner := map[string]string{}
	for _, family := range []string{
		"parse parses parsed parsing parser parsers", "entry entries", "run runs running", "cancel cancelled canceled",
		"compile compiler compilation", "validate validation validator valid", "class classes", "status", "state states", "id ids",
	} {
		forms := strings.Fields(family)
		stem := string(Stem([]byte(forms[0])))
		if other, taken := owner[stem]; taken {
			t.Errorf("%s and %s share the stem %s", forms[0], other, stem)
		}
		owner[stem] = forms[0]
		for _, form := range forms {
			if got := string(Stem([]byte(form))); got != stem {
				t.Errorf("%s has the stem %s, and %s has %s", form, got, forms[0], stem)
			}
		}
	}
}
