package codeindex

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/tree/config"
)

// adaptedProject has an adapter that prints the given lines.
func adaptedProject(t *testing.T, lines ...string) *project {
	testkit.Need(t, "cat", "cat", "adapter_test.go")
	p := newProject(t, monorepo)
	p.trust = true
	p.write(config.FileName, unitText("web", "packages/web", "registry", `adapter = ["cat", "lines.txt"]`)+unitText("core", "packages/core", "public-contract"))
	p.write("lines.txt", strings.Join(lines, "\n"))
	return p
}

const (
	app   = `{"file": "packages/web/src/main.tsx", "symbol": "App"}`
	route = `{"file": "packages/web/src/main.tsx", "symbol": "/home"}`
	store = `{"file": "packages/core/index.ts", "symbol": "Store"}`
)

func candidateLine(id, section string, evidence ...string) string {
	return fmt.Sprintf(`{"type": "candidate", "id": %q, "title": "Screens", "sections": [{"heading": "Home", %s "evidence": [%s]}]}`, id, section, strings.Join(evidence, ","))
}

func TestAdapter(t *testing.T) {
	p := adaptedProject(t,
		candidateLine("index", `"text": "# It <i>starts</i> [here](x.md).", "links": ["packages/core"],`, app, route),
		`{"type": "edge", "relation": "calls", "from": `+route+`, "to": `+app+`}`,
		`{"type": "edge", "relation": "depends_on", "from": `+app+`, "to": `+store+`}`)
	files := p.publish()
	p.wantText(files["web.md"], `\# It \<i\>starts`, "](core.md)")
	if p.wantText(files[edgesFile], "origin: source-backed-explicit"); strings.Contains(files[edgesFile], "depends_on") {
		t.Error("an edge leaves the unit")
	}
}

func TestTrustHoldsForTheProgramAsItWas(t *testing.T) {
	for _, variable := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(variable, t.TempDir())
	}
	p := adaptedProject(t, candidateLine("index", `"text": "Words.",`, app, route))
	p.trust = false
	_, err := p.index().TrustPrograms(false)
	p.check(err)
	p.build()
	p.edit("lines.txt", "Words", "Others")
	_, err = p.index().Build(t.Context())
	p.wantStop(err, untrusted)
}

func TestExamplePluginInsideItsModule(t *testing.T) {
	testkit.Need(t, "python3", "python3", "--version")
	example, err := os.ReadFile("../../../../examples/lua-plugin/plugin.py")
	p := newProject(t, "-- greeter-1.0-1.rockspec --\npackage = \"greeter\"\n-- greeter/init.lua --\nlocal M = {}\nfunction M.greet(name)\nend\nreturn M\n")
	p.check(err)
	p.write("tools/plugin.py", string(example))
	p.write(config.FileName, unitText("greeter", ".", config.Symbols, `plugin = ["python3", "tools/plugin.py"]`))
	built, err := p.index().Build(t.Context())
	p.wantStop(err, untrusted)
	p.wantText(built.Next, nextTrust)
	p.trust = true
	p.wantPages(p.publish(), "greeter.md greeter/functions.md greeter/symbol/greet.md")
}

func TestAudit(t *testing.T) {
	p := adaptedProject(t, candidateLine("index", `"text": "It leads nowhere.",`, app, route))
	p.build()
	a, err := p.index().Audit(t.Context(), "", "")
	if p.wantStop(err, "advisory"); len(a.Signals) != 1 || a.Signals[0].Name != exitsLinked.name {
		t.Fatalf("signals: %+v", a.Signals)
	}
	if _, err := p.index().Audit(t.Context(), Accept, " "); err == nil {
		t.Error("accept needs no reason")
	}
	for _, decision := range []string{Revise, RequestInput} {
		_, err = p.index().Audit(t.Context(), decision, "")
		p.check(err)
		_, err = p.index().Review(t.Context(), Decisions{ApproveAll: true})
		p.wantStop(err, decision)
	}
	_, err = p.index().Audit(t.Context(), Accept, "it stands alone")
	p.check(err)
	p.publish()

	for want, line := range map[string]string{
		evidenceScope.name: candidateLine("index", `"text": "It strays.",`, app, route, store),
		"unscorable":       candidateLine("index", "", app, route),
		pageKibibytes.name: candidateLine("index", `"text": "`+strings.Repeat("word ", 300_000)+`",`, app, route),
	} {
		p.write("lines.txt", line)
		p.build()
		a, err := p.index().Audit(t.Context(), Accept, "please")
		if p.wantStop(err, "rejects"); !strings.Contains(fmt.Sprint(a.Rejections), want) {
			t.Errorf("want %s, got %+v", want, a.Rejections)
		}
	}
}

func TestBadAdapters(t *testing.T) {
	const text = `"text": "Words.",`
	var flood []string
	for i := range 400 {
		flood = append(flood, candidateLine(fmt.Sprint("p", i), text, app, route))
	}
	p := adaptedProject(t)
	for lines, want := range map[string]string{
		``: missingSection,
		`{"type": "candidate", "markdown": "# x"}`:                             `unknown field "markdown"`,
		candidateLine("../up", text, app):                                      "id:",
		candidateLine("a", `"text": "TODO",`, app):                             "sections[0].text",
		candidateLine("a", text):                                               "sections[0].evidence",
		candidateLine("a", text, strings.Replace(app, "App", "Gone", 1)):       "sections[0].evidence[0].symbol",
		candidateLine("a", text+`"links": ["b"],`, app):                        "sections[0].links",
		candidateLine("a", text, app, `{"file": "packages/web/src/main.tsx"}`): materialRequired,
		`{"type": "edge", "relation": "calls", "from": ` + app + `, "to": {}}`: "to.file",
		strings.Join(flood, "\n"):                                              overScale,
	} {
		p.write("lines.txt", lines)
		if _, err := p.index().Build(t.Context()); err == nil || !strings.Contains(err.Error(), want) || len(p.files(stateFolder)) > 0 {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestInspectAdapter(t *testing.T) {
	p := adaptedProject(t, `{"path": "packages/core", "type": "service", "evidence": ["packages/core/index.ts"]}`)
	p.write(config.FileName, "[index]\ninspect_adapter = ['cat', 'lines.txt']\n")
	for trust, want := range map[bool]string{false: library, true: service} {
		p.trust = trust
		inspection, err := p.index().Inspect(t.Context())
		if p.check(err); inspection.Modules[2].Type.Name != want {
			t.Errorf("with trust %v: %+v", trust, inspection.Modules[2])
		}
	}
}
