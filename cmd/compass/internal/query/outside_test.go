package query_test

import (
	"strings"
	"testing"
)

func TestAskingAboutOutsideSymbols(t *testing.T) {
	g, _ := build(t, map[string]string{
		"pull.py": "import requests\nfrom requests import get as grab\ndef pull(s: requests.Session):\n    grab('a')\n    get()\n    s.get('b')\ndef get(): requests.get('c')\n",
		"go.mod":  "module p\n",
		"run.go":  "package p\nimport sh \"os/exec\"\nfunc List() { sh.Command(\"ls\") }\n",
		"push.ts": "import http from 'axios'\nexport function push() { http.post('/') }\n",
		"A.cs":    "using Newtonsoft.Json;\nusing Serilog;\nclass A { void Save() { JsonConvert.SerializeObject(1); Log.Debug(1); } }\n",
		"B.cs":    "using Serilog;\nclass B { void Note() { Log.Debug(2); } }\n",
	})
	for name, want := range map[string]string{
		"requests.get":    "external:pypi/requests#get has 2 callers\n  pull.py:4  pull  EXTRACTED\n  pull.py:7  get  EXTRACTED\n",
		"Session.get":     "has 1 caller\n  pull.py:6  pull",
		"get":             "get (pull.py:7) has 1 caller",
		"os/exec.Command": "  run.go:3  List",
		"exec.Command":    "  run.go:3  List",
		"axios.post":      "  push.ts:2  push",
		"axios":           "  push.ts:2  push  EXTRACTED (via external:npm/axios#post)",

		"Newtonsoft.Json.JsonConvert.SerializeObject": "  A.cs:3  A.Save",
	} {
		if got := text(g.Callers(g.node(name), 0)); !strings.Contains(got, want) {
			t.Errorf("the callers of %s are:\n%s", name, got)
		}
	}
	for name, want := range map[string]string{
		"requests":         "uses (3)\n  get  2 uses  pull.py:4, pull.py:7\n  Session  1 use  pull.py:3\n  Session.get  1 use  pull.py:6\n",
		"requests.Session": "uses (1)\n  Session.get  1 use  pull.py:6\n",
		"Newtonsoft.Json":  "only its importers use (1)\n  JsonConvert.SerializeObject  1 use  A.cs:3\n",
	} {
		if got := text(g.Explain(g.node(name), 0)); !strings.Contains(got, want) {
			t.Errorf("%s is explained as:\n%s", name, got)
		}
	}
	if got := g.Callees(g.node("pull.pull"), 0); got.Total != 3 || got.Results[0].Symbol.ID != "pull.py#get" {
		t.Errorf("the project's own callee is not first:\n%s", text(got))
	}
	if _, err := g.Lookup("requests.delete", 0); err == nil || !strings.Contains(err.Error(), "compass explain external:pypi/requests`") {
		t.Errorf("an unused symbol gives %v", err)
	}
}
