//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"
	"slices"
	"time"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	pageVisits = 5
	wideInputs = 5000
)

// benchWeb times each page of the web app, and the canvas in Chromium.
func benchWeb(l *lab) error {
	return l.eachServed(func(s *served) error {
		defer os.RemoveAll(s.data) // it has a block that the chain lacks
		wide, err := l.addWideTransaction(s)
		if err != nil {
			return err
		}
		if _, err := l.assay("--data", s.data, "train", "gbt", "--score", "--explain", "10"); err != nil {
			return err
		}
		pages, err := s.pagesToTime(wide)
		if err = errors.Join(err, s.stop()); err != nil {
			return err
		}
		// A new server has derived nothing yet.
		if s, err = l.serveOn(s.chain, s.data); err != nil {
			return err
		}
		return errors.Join(s.timePages(pages), s.timeCanvas(), s.stop())
	})
}

// timedPage is a kind of page, with a path for each visit or one for all.
type timedPage struct {
	name  string
	paths []string
}

func (s *served) pagesToTime(wide string) ([]timedPage, error) {
	ctx := context.Background()
	busy, err := s.busiest(ctx)
	if err != nil {
		return nil, err
	}
	random, err := s.randomAddresses(20 * pageVisits)
	if err != nil {
		return nil, err
	}
	largest := slices.MaxFunc(busy, func(a, b *assayv1.Address) int { return int(a.GetEntitySize() - b.GetEntitySize()) })
	each := func(path func(i int) string) (paths []string) {
		for i := range pageVisits {
			paths = append(paths, path(i))
		}
		return paths
	}
	stolen := func(i int) string { return s.truth.Thefts[i*len(s.truth.Thefts)/pageVisits].Route[0].Txid }
	pages := []timedPage{
		{"home", []string{"/"}},
		{"search for a label", []string{"/search?q=exchange"}},
		{"block", each(func(i int) string { return fmt.Sprint("/block/", s.truth.Totals.Height*int64(i+1)/pageVisits) })},
		{"transaction", each(func(i int) string { return "/tx/" + stolen(i) })},
		{fmt.Sprintf("transaction of %d inputs", wideInputs), []string{"/tx/" + wide}},
		{"address", each(func(i int) string { return "/address/" + random[i] })},
		{fmt.Sprintf("address of %d transactions", busy[0].GetTransactions()), []string{"/address/" + busy[0].GetAddress()}},
		{"entity", each(func(i int) string { return "/entity/" + random[pageVisits+i] })},
		{"entity of that address", []string{"/entity/" + busy[0].GetAddress()}},
		{fmt.Sprintf("entity of %d addresses", largest.GetEntitySize()), []string{"/entity/" + largest.GetAddress()}},
		{"mixer", each(func(i int) string {
			return "/findings/mixer/" + s.truth.Mixers[i*len(s.truth.Mixers)/pageVisits].Payouts[0]
		})},
		{"screen", each(func(i int) string { return "/screen?subjects=" + random[2*pageVisits+i] })},
		{"report on the busiest address", []string{"/report/" + busy[0].GetAddress()}},
		{"explanation", each(func(i int) string { return "/explain/gbt/" + stolen(i) })},
	}
	for _, kind := range assayv1.FindingKinds {
		pages = append(pages, timedPage{"queue of " + kind, []string{"/findings?kind=" + kind}})
	}
	for _, path := range []string{"/cases", "/models", "/models/gbt", "/studies", "/operate"} {
		pages = append(pages, timedPage{path[1:], []string{path}})
	}
	return pages, nil
}

var panelURL = regexp.MustCompile(`data-panel="([^"]+)"`)

func (s *served) timePages(pages []timedPage) error {
	jar, _ := cookiejar.New(nil)
	client := &http.Client{Jar: jar}
	res, err := client.PostForm("http://"+s.address+"/signin", url.Values{"token": {s.token}, "next": {"/static/icon.svg"}})
	if err != nil {
		return err
	}
	res.Body.Close()
	fmt.Printf("\nweb pages in %d transactions, in ms: the first visit to a new server, and the slowest of %d more\n", s.txs, pageVisits-1)
	fmt.Printf("  %-36s %15s   %15s\n", "", "the page", "slowest panel")
	for _, p := range pages {
		var page, panel [pageVisits]time.Duration
		for i := range pageVisits {
			var body []byte
			if body, page[i], err = s.timeGet(client, p.paths[i%len(p.paths)]); err != nil {
				return err
			}
			for _, match := range panelURL.FindAllSubmatch(body, -1) {
				_, took, err := s.timeGet(client, html.UnescapeString(string(match[1])))
				if panel[i] = max(panel[i], took); err != nil {
					return err
				}
			}
		}
		fmt.Printf("  %-36s %7d %7d   %7d %7d\n", p.name, page[0].Milliseconds(), slices.Max(page[1:]).Milliseconds(), panel[0].Milliseconds(), slices.Max(panel[1:]).Milliseconds())
	}
	return nil
}

func (s *served) timeGet(client *http.Client, path string) ([]byte, time.Duration, error) {
	start := time.Now()
	res, err := client.Get("http://" + s.address + path)
	if err != nil {
		return nil, 0, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if res.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s\n%s", path, res.Status, body)
	}
	return body, time.Since(start), err
}

// busiest finds them among the addresses of a block, where a busy one is sure to be.
func (s *served) busiest(ctx context.Context) (busy []*assayv1.Address, err error) {
	block, err := s.GetBlock(ctx, &assayv1.GetBlockRequest{Block: fmt.Sprint(s.truth.Totals.Height / 2)})
	if err != nil {
		return nil, err
	}
	uses := map[string]int{}
	for _, txid := range block.GetTxids() {
		tx, err := s.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: txid})
		if err != nil {
			return nil, err
		}
		for _, out := range tx.GetOutputs() {
			uses[out.GetAddress()]++
		}
	}
	delete(uses, "")
	for _, address := range slices.Sorted(maps.Keys(uses)) {
		if uses[address] > 2 {
			a, err := s.GetAddress(ctx, &assayv1.GetAddressRequest{Address: address, Limit: new(int32)})
			if busy = append(busy, a); err != nil {
				return nil, err
			}
		}
	}
	if len(busy) == 0 {
		return nil, fmt.Errorf("%d transactions are too few for a busy address", s.txs)
	}
	slices.SortFunc(busy, func(a, b *assayv1.Address) int { return cmp.Compare(b.GetTransactions(), a.GetTransactions()) })
	return busy[:min(busiest, len(busy))], nil
}
