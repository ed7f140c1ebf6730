package web

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const explore = "Explore"

func (a *app) explorerRoutes() {
	a.page("GET /{$}", "home", home)
	a.handle("GET /search", search)
	a.page("GET /block/{block}", "block", blockPage)
	a.page("GET /tx/{txid}", "transaction", transactionPage)
	a.page("GET /address/{address}", "address", addressPage)
	a.page("GET /entity/{address}", "entity", entityPage)
	a.panel("GET /panel/activity/{address}", "activity", activityPanel)
	a.panel("GET /panel/exposure/{address}", "address-exposure", exposurePanel)
	a.panel("GET /panel/entity-exposure/{address}", "entity-exposure", entityExposurePanel)
	a.panel("GET /panel/why/{address}", "why", whyPanel)
}

type homeView struct {
	// Status has no height while there is no graph.
	Status *assayv1.Status
	Blocks []*assayv1.Block
	Lists  []*assayv1.LabelList
}

const latestBlocks = 6

func home(r *request) (page, error) {
	v := new(homeView)
	p := page{Title: explore, Area: explore, Data: v}
	var err error
	if v.Status, err = r.api.GetStatus(r.ctx, &assayv1.GetStatusRequest{}); status.Code(err) == codes.FailedPrecondition {
		v.Status, err = new(assayv1.Status), nil
	}
	if err != nil || v.Status.Height == nil {
		return p, err
	}
	for height := v.Status.GetHeight(); height > max(v.Status.GetHeight()-latestBlocks, v.Status.GetFrom()-1); height-- {
		block, err := r.api.GetBlock(r.ctx, &assayv1.GetBlockRequest{Block: fmt.Sprint(height)})
		if err == nil {
			v.Blocks = append(v.Blocks, block)
		} else if status.Code(err) != codes.NotFound { // the source may have had gaps
			return p, err
		}
	}
	lists, err := r.api.ListLabels(r.ctx, &assayv1.ListLabelsRequest{})
	v.Lists = lists.GetLists()
	return p, err
}

// search goes straight to what a text names, unless it is also in labels.
func search(w http.ResponseWriter, r *request) error {
	found, err := r.api.Search(r.ctx, &assayv1.SearchRequest{Text: r.text("q")})
	if err != nil {
		return err
	}
	type row struct {
		*assayv1.SearchResult
		Path string
	}
	var rows []row
	for _, result := range found.GetResults() {
		path := cmp.Or(map[string]string{"transaction": "/tx/", "block": "/block/"}[result.GetKind()], "/address/") + url.PathEscape(result.GetId())
		if result.Vout != nil {
			path += outputAnchor(result.GetVout())
		}
		rows = append(rows, row{result, path})
	}
	if len(rows) == 1 && rows[0].Label == nil {
		http.Redirect(w, r.Request, rows[0].Path, http.StatusSeeOther)
		return nil
	}
	return show(w, r, "search", page{Title: "Search", Area: explore, Data: struct {
		*assayv1.SearchResponse
		Text string
		Rows []row
	}{found, r.text("q"), rows}})
}
