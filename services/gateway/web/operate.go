package web

import (
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// operatorRoutes has a panel for each part of /operate, so that one service that is away hides no other.
func (a *app) operatorRoutes() {
	a.page("GET /operate", "operate", func(r *request) (page, error) {
		return operatePage("Operate", struct{ Operator bool }{r.may(rpc.Operator)}), nil
	})
	a.panel("GET /panel/operate/graph", "operate-graph", loadGraphState)
	a.panel("GET /panel/operate/scan", "operate-scan", func(r *request) (any, error) {
		return r.api.GetOperations(r.ctx, &assayv1.GetOperationsRequest{SourcesOnly: true})
	})
	a.panel("GET /panel/operate/work", "operate-work", loadWork)
	a.panel("GET /panel/operate/shards", "operate-shards", loadShards)
	a.action("POST /operate/scan", submitScan)
	a.action("POST /operate/replay", submitReplay)
	a.jobRoutes()
	a.handle("/temporal/", a.temporal)
}

func operatePage(title string, data any) page {
	return page{Title: title, Area: "Operate", Styles: []string{"operate.css"}, Data: data}
}

// trouble is why a part of /operate has nothing to show. To say so is that page's job, and no failure of it.
type trouble struct {
	NoGraph bool
	Problem string
}

func troubleOf(err error) trouble {
	switch status.Code(err) {
	case codes.OK:
		return trouble{}
	case codes.FailedPrecondition:
		return trouble{NoGraph: true}
	}
	return trouble{Problem: rpc.Message(err)}
}

type graphState struct {
	trouble
	Status         *assayv1.Status
	Operator, Live bool
}

func loadGraphState(r *request) (any, error) {
	s, err := r.api.GetStatus(r.ctx, &assayv1.GetStatusRequest{})
	return graphState{troubleOf(err), s, r.may(rpc.Operator), jobView{Job: s.GetJob()}.Ending()}, nil
}

func submitScan(r *request) (_ string, err error) {
	req := &assayv1.ScanRequest{Source: r.text("source"), Rescan: r.text("rescan") != "", Follow: r.text("follow") != ""}
	if req.From, req.To, err = r.heights(); err != nil {
		return "", err
	}
	return toJob(r.api.SubmitScan(r.ctx, req))
}

// heights are a form's from and to, each nil if it is empty.
func (r *request) heights() (from, to *int64, err error) {
	var both [2]*int64
	for i, name := range []string{"from", "to"} {
		n, err := r.number(name)
		if err != nil {
			return nil, nil, err
		}
		if r.text(name) != "" {
			both[i] = new(int64(n))
		}
	}
	return both[0], both[1], nil
}
