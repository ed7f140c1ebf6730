//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/assay-btc/assay/e2e/browser"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	canvasNodes = 2000
	gestures    = 90
)

// largeDrawing gives the URL of the first drawing of a theft that has canvasNodes, with nothing folded.
func (s *served) largeDrawing() (link string, nodes int, took time.Duration, err error) {
	through := []string{"service", "unnamed-service", "coinjoin"}
	for _, theft := range s.truth.Thefts {
		start := fmt.Sprint(theft.Route[0].Txid, ":", theft.Route[0].Vout)
		for size := int64(canvasNodes / 2); size <= canvasNodes; size += 50 {
			began := time.Now()
			d, err := s.DrawTrace(context.Background(), &assayv1.DrawTraceRequest{Start: start, Unfolded: true, Limits: &assayv1.TraceLimits{MaxOutputs: size, Through: through}})
			if err != nil || len(d.GetNodes()) >= canvasNodes {
				query := url.Values{"start": {start}, "hops": {"0"}, "size": {fmt.Sprint(size)}, "unfolded": {"1"}, "through": through}
				return "http://" + s.address + "/trace?" + query.Encode(), len(d.GetNodes()), time.Since(began), err
			}
		}
	}
	return "", 0, 0, errors.New("no theft's trace is large enough to fill the canvas")
}

// timeCanvas moves a real mouse and keyboard, and notes the time between the frames that Chromium paints meanwhile.
func (s *served) timeCanvas() error {
	link, nodes, took, err := s.largeDrawing()
	if err != nil {
		return err
	}
	var tab *browser.Tab
	if tab, err = browser.Open(func(err error) { tab.Close(); log.Fatal(errors.Join(err, s.stop())) }); err != nil {
		return err
	}
	defer tab.Close()
	tab.SignIn("http://"+s.address, s.token)
	start := time.Now()
	tab.Visit(link)
	fmt.Printf("\nthe canvas with %d nodes, in Chromium without a GPU: %d ms for the API, %d ms until it shows\n", nodes, took.Milliseconds(), time.Since(start).Milliseconds())
	corner := browser.Eval[[2]float64](tab, `() => { const r = document.getElementById("view").getBoundingClientRect(); return [r.x, r.y] }`)
	mouse := func(kind input.DispatchMouseEventType, x, y float64, options ...chromedp.MouseOption) {
		browser.Must(tab, chromedp.MouseEvent(kind, corner[0]+x, corner[1]+y, options...))
	}
	pan := func(i int) {
		if i == 0 {
			mouse(chromedp.MousePressed, 5, 5, chromedp.ButtonLeft, chromedp.ClickCount(1))
		}
		x, y := 5+100*math.Abs(math.Sin(float64(i)/10)), 5+float64(i)/2
		if mouse(chromedp.MouseMoved, x, y, chromedp.ButtonLeft); i == gestures-1 {
			mouse(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1))
		}
	}
	zoom := func(i int) {
		mouse(chromedp.MouseWheel, 400, 200, func(p *input.DispatchMouseEventParams) { p.DeltaX, p.DeltaY = 1, float64(-100+200*(2*i/gestures)) })
	}
	step := func(i int) {
		if i == 0 {
			browser.Eval[bool](tab, `() => (document.getElementById("view").focus(), true)`)
		}
		tab.Keys([]string{kb.ArrowDown, kb.ArrowDown, kb.ArrowUp}[i%3])
	}
	timeFrames(tab, "panning, as it opens", pan)
	timeFrames(tab, "selecting by keyboard", step)
	tab.Press("Fit")
	timeFrames(tab, "panning, all in view", pan)
	timeFrames(tab, "zooming in and out", zoom)
	if console, _ := tab.Record(); console != nil {
		return fmt.Errorf("errors in the console: %q", console)
	}
	return nil
}

func timeFrames(tab *browser.Tab, name string, gesture func(i int)) {
	time.Sleep(time.Second) // for what came before to be painted
	browser.Eval[bool](tab, `() => {
		const times = window.frameTimes = []
		requestAnimationFrame(function note(now) { times.push(now); if (times == window.frameTimes) requestAnimationFrame(note) })
		return true
	}`)
	tick := time.Tick(time.Second / 60)
	for i := range gestures {
		<-tick
		gesture(i)
	}
	gaps := browser.Eval[[]float64](tab, `() => { const times = window.frameTimes; window.frameTimes = null; return times.slice(1).map((t, i) => t - times[i]) }`)
	slices.Sort(gaps)
	fmt.Printf("  %-22s ms a frame: median %3.0f, p95 %3.0f, longest %3.0f\n", name, gaps[len(gaps)/2], gaps[len(gaps)*95/100], gaps[len(gaps)-1])
}
