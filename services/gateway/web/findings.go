package web

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/verdicts"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	queueRows = 25
	// queueSearch is how long a panel looks for a first finding before it hands over to the next.
	queueSearch = time.Second
)

func (a *app) findingRoutes() {
	a.page("GET /findings", "queue", queuePage)
	a.panel("GET /panel/queue", "queue-list", func(r *request) (any, error) { return r.queueList(time.Now().Add(queueSearch)) })
	a.page("GET /findings/{kind}/{id}", "finding", findingPage)
	a.panel("GET /panel/finding/{kind}/{id}", "finding", func(r *request) (any, error) { return findingBody(r) })
	a.handle("GET /findings/mixer/{id}/service", goToService)
	a.action("POST /findings/{kind}/{id}/verdict", giveVerdict)
	a.panel("GET /panel/findings/{txid}", "findings-of", findingsOfPanel)
}

type queueView struct {
	Kinds  []findingKind
	Kind   findingKind
	Rules  []string
	States []string
	Filter *assayv1.ListFindingsRequest
	List   *queueList
	// Judged is the finding on which a verdict was just given.
	Judged *findingRow
}

type queueList struct {
	Kind     findingKind
	State    string
	Filtered bool
	Rows     []findingRow
	Pager    pager
	// Search is the panel that goes on looking, from Height, if there is no row yet.
	Search string
	Height *int64
	// Queue is this page's query, to come back to.
	Queue    string
	MayJudge bool
	// Resumed puts the keyboard on the first row.
	Resumed bool
}

func (r *request) queueFilter() (*assayv1.ListFindingsRequest, error) {
	least, errLeast := r.number("min_confidence")
	from, errFrom := r.number("from")
	to, errTo := r.number("to")
	req := &assayv1.ListFindingsRequest{
		Kind: cmp.Or(r.text("kind"), findingKinds[0].Name), Rule: r.text("rule"), State: cmp.Or(r.text("state"), verdicts.Open),
		MinConfidence: int32(least), From: int64(from), Page: r.text("page"), Limit: queueRows, Brief: true,
	}
	if r.text("to") != "" {
		req.To = new(int64(to))
	}
	if err := req.Validate(); err != nil {
		return nil, invalid("%v", err)
	}
	return req, cmp.Or(errLeast, errFrom, errTo)
}

func queuePage(r *request) (page, error) {
	req, err := r.queueFilter()
	if err != nil {
		return page{}, err
	}
	v := &queueView{Kinds: findingKinds, Kind: kindNamed(req.GetKind()), Rules: assayv1.FindingRules[req.GetKind()], States: assayv1.FindingStates, Filter: req}
	if req.GetKind() == "mixer-service" { // the first after each block reads every mixer's chain
		v.List = &queueList{Search: "/panel/queue?" + r.URL.RawQuery}
	} else if v.List, err = r.queueList(time.Time{}); err != nil {
		return page{}, err
	}
	if id := r.text("judged"); id != "" {
		v.Judged = &findingRow{Finding: &assayv1.Finding{Kind: req.GetKind(), Id: id}}
		if err := (&assayv1.GetFindingRequest{Kind: req.GetKind(), Id: id}).Validate(); err != nil {
			return page{}, invalid("%v", err)
		}
	}
	return page{Title: v.Kind.Plural, Area: "Findings", Styles: []string{"findings.css"}, Data: v}, nil
}

// queueList asks once, and again until a time for as long as it has found nothing.
func (r *request) queueList(until time.Time) (*queueList, error) {
	req, err := r.queueFilter()
	if err != nil {
		return nil, err
	}
	query := r.URL.Query()
	query.Set("kind", req.GetKind())
	at := func(path, page string) string {
		if query.Set("page", page); page == "" {
			query.Del("page")
		}
		return path + "?" + query.Encode()
	}
	l := &queueList{
		Kind: kindNamed(req.GetKind()), State: req.GetState(), MayJudge: r.may(rpc.Analyst), Resumed: query.Has("judged"),
		Filtered: req.GetRule() != "" || req.GetMinConfidence() > 0 || req.GetFrom() > 0 || req.To != nil || req.GetPage() != "",
	}
	query.Del("judged")
	answer, err := r.api.ListFindings(r.ctx, req)
	for err == nil && len(answer.GetFindings()) == 0 && answer.NextPage != nil && time.Now().Before(until) {
		req.Page = answer.GetNextPage()
		answer, err = r.api.ListFindings(r.ctx, req)
	}
	if req.GetKind() == "outlier" && status.Code(err) == codes.NotFound { // no study is an empty queue
		return l, nil
	} else if err != nil {
		return nil, err
	}
	l.Queue, l.Height = at("", req.GetPage())[1:], answer.NextHeight
	for _, f := range answer.GetFindings() {
		l.Rows = append(l.Rows, findingRow{f})
	}
	if req.GetPage() != "" {
		l.Pager.First = at("/findings", "")
	}
	if next := answer.GetNextPage(); next != "" && l.Rows == nil {
		l.Search = at("/panel/queue", next)
	} else if next != "" {
		l.Pager.Next = at("/findings", next)
	}
	return l, nil
}

// giveVerdict goes back to the queue, if it came from one.
func giveVerdict(r *request) (string, error) {
	f, err := r.api.SetVerdict(r.ctx, &assayv1.SetVerdictRequest{
		Kind: r.PathValue("kind"), Id: r.PathValue("id"), State: r.text("verdict"), Conduct: r.conduct(), Model: r.text("model"),
		Note: strings.ToValidUTF8(strings.ReplaceAll(r.text("note"), "\r\n", "\n"), "\ufffd"),
	})
	if err != nil {
		return "", err
	}
	queue, err := url.ParseQuery(r.text("queue"))
	if err == nil && len(queue) > 0 {
		queue.Set("kind", f.GetKind())
		queue.Set("judged", f.GetId())
		return "/findings?" + queue.Encode(), nil
	}
	return findingRow{f}.Link(""), nil
}

// conduct is of no account in reopening, whatever the form still shows.
func (r *request) conduct() string {
	if r.text("verdict") == verdicts.Open {
		return ""
	}
	return r.text("conduct")
}

func findingsOfPanel(r *request) (any, error) {
	answer, err := r.api.ListFindings(r.ctx, &assayv1.ListFindingsRequest{Txid: r.PathValue("txid"), Brief: true})
	var v struct {
		Txid string
		Rows []findingRow
	}
	v.Txid = strings.ToLower(r.PathValue("txid"))
	for _, f := range answer.GetFindings() {
		v.Rows = append(v.Rows, findingRow{f})
	}
	return v, err
}
