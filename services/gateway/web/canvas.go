package web

import (
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/taint"
)

// canvasView is the frame of the canvas, which static/canvas/main.js fills from the API.
type canvasView struct {
	// Start is empty on the form that asks for one.
	Start    string
	Case     *assayv1.Case
	MaySave  bool
	Policies []string
}

func canvasPage(r *request, title, area string, v canvasView) page {
	v.MaySave, v.Policies = r.may(rpc.Analyst), taint.Policies
	p := page{Title: title, Area: area, Data: v, Styles: []string{"canvas.css"}}
	if v.Start != "" {
		p.Wide, p.Scripts = true, []string{"canvas/main.js"}
	}
	return p
}

func (a *app) canvasRoutes() {
	a.page("GET /trace", "trace", func(r *request) (page, error) {
		return canvasPage(r, "Trace", "Trace", canvasView{Start: r.text("start")}), nil
	})
	a.page("GET /cases", "cases", func(r *request) (page, error) {
		list, err := r.api.ListCases(r.ctx, &assayv1.ListCasesRequest{Page: r.text("page")})
		return page{Title: "Cases", Area: "Cases", Data: struct {
			Cases []*assayv1.Case
			Pager pager
		}{list.GetCases(), r.pager("page", list.GetNextPage())}}, err
	})
	a.page("GET /cases/{id}", "trace", func(r *request) (page, error) {
		c, err := r.api.GetCase(r.ctx, &assayv1.CaseRequest{Id: r.PathValue("id")})
		return canvasPage(r, c.GetTitle(), "Cases", canvasView{Start: c.GetTrace().GetStart(), Case: c}), err
	})
	a.action("POST /cases/{id}/remove", func(r *request) (string, error) {
		_, err := r.api.RemoveCase(r.ctx, &assayv1.CaseRequest{Id: r.PathValue("id")})
		return "/cases", err
	})
}
