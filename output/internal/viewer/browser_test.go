package viewer

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
)

// startChromium returns a browser that can reach no host. chromedp turns the
// sandbox off only for root.
func startChromium(t testing.TB) context.Context {
	t.Helper()
	testkit.Need(t, "chromium", "chromium", "--version")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath("chromium"), chromedp.DisableGPU, chromedp.WindowSize(1440, 1000),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, cancel := chromedp.NewContext(allocator)
	t.Cleanup(cancel)
	if err := chromedp.Do(browser); err != nil {
		t.Fatal(err)
	}
	return browser
}

// A tab shows one graph.html, from disk.
type tab struct {
	t   testing.TB
	ctx context.Context
	// noisy says that the test means to make the page write to the console.
	noisy bool
}

// watchTab fails the test at its end if the page wrote to the console, as it does
// for an exception or for a breach of its policy.
func watchTab(t testing.TB, browser context.Context) *tab {
	ctx, cancel := context.WithCancel(browser)
	p := &tab{t: t, ctx: ctx}
	var console []string
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			console = append(console, message.Text)
		}
	}()
	t.Cleanup(func() {
		cancel()
		<-done
		if len(console) > 0 && !p.noisy {
			t.Errorf("console: %q", console)
		}
	})
	return p
}

func openGraph(t *testing.T, browser context.Context, g *model.Graph, hash string) *tab {
	path := filepath.Join(t.TempDir(), graphdoc.ViewerName)
	if err := os.WriteFile(path, must(Artifact(g).Bytes()), 0o666); err != nil {
		t.Fatal(err)
	}
	p := watchTab(t, browser)
	p.load(path, hash)
	return p
}

func (p *tab) load(path, hash string) {
	p.t.Helper()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	p.do(chromedp.Navigate(address.String() + hash))
}

// do runs steps, then waits for the view that the address names.
func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, 2*time.Minute)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
	shown := evaluate[bool](p, `(async () => {
		for (let i = 0; i < 3000 && document.body.dataset.shown !== location.hash; i++) await new Promise((go) => setTimeout(go, 2));
		return document.body.dataset.shown === location.hash;
	})()`)
	if !shown {
		p.t.Fatal("the page did not show the view")
	}
}

func (p *tab) press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(key))
	}
}

// search replaces the query. Unlike a keyboard, chromedp types the "/" that the
// page has already handled.
func (p *tab) search(query string) {
	p.t.Helper()
	p.press(kb.Escape, "/")
	evaluate[bool](p, "document.activeElement.select(), true")
	p.press(query)
}

func (p *tab) click(selector string) {
	p.t.Helper()
	at := evaluate[[2]float64](p, fmt.Sprintf(`{ const b = document.querySelector(%s).getBoundingClientRect(); [b.x + b.width / 2, b.y + b.height / 2] }`, quote(selector)))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p *tab) visit(hash string) {
	p.t.Helper()
	evaluate[string](p, "location.hash = "+quote(hash))
	p.do()
}

func nodeLink(id string) string { return "#node=" + url.QueryEscape(id) }

func (p *tab) texts(selector string) []string {
	p.t.Helper()
	return evaluate[[]string](p, fmt.Sprintf(`Array.from(document.querySelectorAll(%s), (e) => e.textContent)`, quote(selector)))
}

// expect checks the texts of the elements that match, in any order.
func (p *tab) expect(selector string, want ...string) {
	p.t.Helper()
	if got := p.texts(selector); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		p.t.Errorf("%s: got %q, want %q", selector, got, want)
	}
}

// sections gives, for each heading of the panel, the IDs that its rows lead to.
func (p *tab) sections() map[string][]string {
	p.t.Helper()
	return evaluate[map[string][]string](p, `Object.fromEntries(Array.from(document.querySelectorAll("#panel section"), (section) => {
		for (const more = section.querySelector(".more"); !more.hidden; ) more.click();
		const ids = Array.from(section.querySelectorAll("a"), (a) => new URLSearchParams(a.hash.slice(1)).get("node") ?? "");
		return [section.querySelector("h3").firstChild.textContent, ids];
	}))`)
}

func evaluate[T any](p *tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func quote(text string) string { return string(must(json.Marshal(text))) }

func analyse(p graphtest.Project) *model.Graph { return must(p.Graph(analysis.Options{})) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
