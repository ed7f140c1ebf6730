// Package browser uses a page in headless Chromium as a person at a keyboard
// does: it finds controls by their names, and waits for what it expects to see.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	cdp "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const patience = 2 * time.Minute

// ErrMissing says that there is no browser to start.
var ErrMissing = errors.New("no chromium or Chrome is on PATH")

// Tab is a browser with one tab and an empty profile.
type Tab struct {
	// Context is for chromedp's other actions.
	Context context.Context
	// Close ends the browser.
	Close func()
	fail  func(error)

	mu               sync.Mutex
	errors, requests []string
}

// Open starts a browser. Whenever a step fails it calls fail, which must not return.
func Open(fail func(error)) (*Tab, error) {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		return nil, ErrMissing
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(names[at]), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.WSURLReadTimeout(patience), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	t := &Tab{Context: ctx, Close: func() { cancel(); stop() }, fail: fail}
	if err := chromedp.Do(ctx); err != nil {
		t.Close()
		return nil, err
	}
	t.listen()
	return t, nil
}

func (t *Tab) listen() {
	messages, requests := chromedp.Console(t.Context), chromedp.Events(t.Context, network.RequestWillBeSent)
	dialogs := chromedp.Events(t.Context, page.JavascriptDialogOpening)
	note := func(list *[]string, text string) {
		t.mu.Lock()
		defer t.mu.Unlock()
		*list = append(*list, text)
	}
	go func() {
		for m, err := range messages {
			if err == nil && (m.Type == "error" || m.Type == chromedp.ConsoleException) {
				note(&t.errors, m.URL+": "+m.Text)
			}
		}
	}()
	go func() {
		for r, err := range requests {
			if err == nil {
				note(&t.requests, r.Request.URL)
			}
		}
	}()
	go func() { // every question is answered with yes; only injected markup would raise an alert
		for d, err := range dialogs {
			if err != nil {
				return
			}
			if d.Type == "alert" {
				note(&t.errors, "an alert: "+d.Message)
			}
			_, _ = chromedp.Call(t.Context, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}) // the tab may have closed
		}
	}()
}

// Record gives the console's errors so far, and the URLs that pages have asked for.
func (t *Tab) Record() (errors, requests []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.errors), slices.Clone(t.requests)
}

func run[T any](t *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.Context, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Must runs one of chromedp's actions.
func Must[T any](t *Tab, action chromedp.Action[T]) T {
	value, err := run(t, action)
	if err != nil {
		t.fail(err)
	}
	return value
}

func call[T any](function string, args []any) chromedp.Action[T] {
	text, _ := json.Marshal(append([]any{}, args...)) // tests pass texts and numbers
	return chromedp.Evaluate[T](fmt.Sprintf("(%s)(...%s)", function, text), chromedp.EvalAwaitPromise)
}

// Eval calls a JavaScript function in the page.
func Eval[T any](t *Tab, function string, args ...any) T { return Must(t, call[T](function, args)) }

// Until waits for a JavaScript function to return true, on whatever page has loaded by then.
func (t *Tab) Until(what, function string, args ...any) {
	for start := time.Now(); ; time.Sleep(25 * time.Millisecond) {
		holds, err := run(t, call[bool](function, args))
		if holds {
			return
		}
		if time.Since(start) > patience {
			console, _ := t.Record()
			t.fail(errors.Join(fmt.Errorf("waited in vain for %s at %s, with the console %q and the text:\n%.4000s", what, t.URL(), console, t.Text()), err))
		}
	}
}

const settled = `document.readyState == "complete" && !document.querySelector("[aria-busy=true]")`

// Visit loads a page, with its panels.
func (t *Tab) Visit(url string) {
	Must(t, chromedp.Navigate(url))
	t.See()
}

// See waits until a page has loaded that shows all these texts.
func (t *Tab) See(texts ...string) {
	t.Until(fmt.Sprintf("%q", texts), `texts => `+settled+` && texts.every(text => document.body.innerText.includes(text))`, append([]string{}, texts...))
}

// Text is what the page shows.
func (t *Tab) Text() string { return Eval[string](t, `() => document.body.innerText`) }

// URL is where the tab is.
func (t *Tab) URL() string { return Must(t, chromedp.Location()) }

// Focus goes to the first control that the Tab key can reach within a CSS
// selector, and whose label or text starts with a name.
func (t *Tab) Focus(within, name string) {
	t.Until(fmt.Sprintf("a control %q in %s", name, within), `(within, name) => {
		const control = `+settled+` && [...document.querySelectorAll(":is(" + within + ") :is(a[href], button, input, select, textarea, summary)")].find(c =>
			c.tabIndex >= 0 && !c.disabled && c.checkVisibility() &&
			[c.ariaLabel, c.labels?.[0]?.textContent, c.textContent].some(text => text?.trim().startsWith(name)))
		if (control) control.focus()
		return !!control && document.activeElement == control
	}`, within, name)
}

// Keys types at the focus.
func (t *Tab) Keys(keys string) { Must(t, chromedp.KeyEvent(keys)) }

// Press uses a button or a link of the page's content, with the Enter key.
func (t *Tab) Press(name string) { t.PressIn("main", name) }

// PressIn is Press within a CSS selector.
func (t *Tab) PressIn(within, name string) {
	t.Focus(within, name)
	t.Keys(kb.Enter)
}

// Type replaces what a field of the page's content holds.
func (t *Tab) Type(name, text string) {
	t.Focus("main", name)
	t.replace(text)
}

// Search goes to the search box by its shortcut, and looks for a text.
func (t *Tab) Search(text string) {
	t.Keys("/")
	t.replace(text + kb.Enter)
}

func (t *Tab) replace(text string) {
	Eval[bool](t, `() => (document.activeElement.select?.(), true)`)
	t.Keys(text)
}

// SignIn leaves the tab on the first page of the site at a URL.
func (t *Tab) SignIn(site, token string) {
	t.Visit(site + "/")
	t.Type("Token", token+kb.Enter)
	t.See("Sign out")
}

// Look sets the window's width, and whether its user prefers dark colours.
func (t *Tab) Look(width int64, dark bool) {
	Must(t, chromedp.EmulateViewport(width, 900))
	scheme := map[bool]string{false: "light", true: "dark"}[dark]
	_, err := chromedp.Call(t.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	if err != nil {
		t.fail(err)
	}
}

// Download presses a control, and gives the path of the file that it brings into an empty folder.
func (t *Tab) Download(name, dir string) string {
	if _, err := chromedp.CallBrowser(t.Context, cdp.SetDownloadBehavior, cdp.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir}); err != nil {
		t.fail(err)
	}
	t.Press(name)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(25 * time.Millisecond) {
		if files, _ := filepath.Glob(filepath.Join(dir, "[^.]*")); len(files) == 1 && filepath.Ext(files[0]) != ".crdownload" {
			return files[0]
		}
	}
	t.fail(fmt.Errorf("%q brought no file", name))
	return ""
}
