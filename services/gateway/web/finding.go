package web

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

// serviceRows is the most chains and sweepers that a service's evidence lists.
const serviceRows = 500

// findingView is the dot of the "finding-evidence" template.
type findingView struct {
	findingRow
	Title   string
	Details *assayv1.FindingDetails
	Picture *picture.Picture
	// Chains and Sweepers are a service's first.
	Chains, Sweepers []string
	// Command shows it again.
	Command string

	labels map[string][]*assayv1.Label
}

// findingEvidence loads what a report shows of a finding.
func (c client) findingEvidence(kind, id string) (*findingView, error) {
	return c.finding(&assayv1.GetFindingRequest{Kind: kind, Id: id})
}

func (c client) finding(req *assayv1.GetFindingRequest) (*findingView, error) {
	d, err := c.api.GetFinding(c.ctx, req)
	if err != nil {
		return nil, err
	}
	v := &findingView{findingRow: findingRow{d.GetFinding()}, Details: d, labels: map[string][]*assayv1.Label{}}
	v.Title, v.Command = v.Words().Noun+" "+words.Short(v.FirstTxid()), "assay findings show "+v.GetKind()+" "+v.GetId()
	if v.Model() != "" {
		v.Command += " --model " + words.ShellWord(v.Model())
	}
	for _, p := range d.GetLabelled() {
		v.labels[p.GetAddress()] = p.GetLabels()
	}
	switch e := v.GetEvidence(); {
	case e == nil:
	case e.GetMixer() != nil, e.GetPeelChain() != nil:
		v.Picture = v.chainPicture()
	case e.GetMixerService() != nil:
		s := e.GetMixerService()
		v.Chains, v.Sweepers = s.GetChains()[:min(len(s.GetChains()), serviceRows)], s.GetSweepers()[:min(len(s.GetSweepers()), serviceRows)]
		v.Picture = v.servicePicture()
	default:
		tx, err := c.api.GetTransaction(c.ctx, &assayv1.GetTransactionRequest{Txid: v.GetId(), AddressLabels: true})
		if err != nil {
			return nil, err
		}
		v.Picture = flowPicture(tx)
	}
	return v, nil
}

// LabelsOf gives those of one of the finding's addresses.
func (v *findingView) LabelsOf(address string) []*assayv1.Label { return v.labels[address] }

// Length counts the steps of a chain.
func (v *findingView) Length() int64 {
	return v.GetEvidence().GetMixer().GetLength() + v.GetEvidence().GetPeelChain().GetLength()
}

// TraceStart is where the money comes together.
func (v *findingView) TraceStart() string {
	if s := v.GetEvidence().GetMixer().GetSweeper(); s != nil {
		return s.GetTxid()
	}
	return v.FirstTxid()
}

type findingPageView struct {
	*findingView
	// Queue is the query of the queue that it was opened from, if any, and Back a queue's URL.
	Queue, Back string
	MayJudge    bool
	// Later is the panel that has all of the above, for a page that cannot wait.
	Later string
}

func findingPage(r *request) (page, error) {
	p := page{Area: "Findings", Styles: []string{"findings.css"}}
	if r.PathValue("kind") == "mixer-service" { // which reads all its chains with their deposits
		p.Title, p.Data = kindNamed("mixer-service").Noun, &findingPageView{Later: "/panel/finding" + strings.TrimPrefix(r.URL.RequestURI(), "/findings")}
		return p, nil
	}
	v, err := findingBody(r)
	if err == nil {
		p.Title, p.Data = v.Title, v
	}
	return p, err
}

func findingBody(r *request) (*findingPageView, error) {
	f, err := r.finding(&assayv1.GetFindingRequest{Kind: r.PathValue("kind"), Id: r.PathValue("id"), Model: r.text("model"), WithoutService: true})
	if err != nil {
		return nil, err
	}
	queue, _ := url.ParseQuery(r.text("queue")) // what can be read of it will do
	v := &findingPageView{findingView: f, Queue: queue.Encode(), MayJudge: r.may(rpc.Analyst)}
	queue.Set("kind", f.GetKind())
	v.Back = "/findings?" + queue.Encode()
	return v, nil
}

func goToService(w http.ResponseWriter, r *request) error {
	d, err := r.api.GetFinding(r.ctx, &assayv1.GetFindingRequest{Kind: "mixer", Id: r.PathValue("id")})
	if err != nil {
		return err
	}
	service := d.GetFinding().GetEvidence().GetMixer().GetServiceId()
	if service == "" {
		return errNoPage
	}
	http.Redirect(w, r.Request, "/findings/mixer-service/"+service, http.StatusSeeOther)
	return nil
}
