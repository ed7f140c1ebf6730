package web

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/rpc"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
)

// screenRows is how many results a page shows, and screenCall how many subjects go in one call.
const screenRows, screenCall = 100, 20_000

func (a *app) screenRoutes() {
	a.page("GET /screen", "screen", screenPage)
	a.panel("GET /panel/screen", "screen-results", screenPanel)
	a.handle("POST /screen", screenUpload)
	a.handle("POST /screen/risks.csv", screenDownload)
}

// screenForm is the dot of the "screen" template.
type screenForm struct {
	Text, Hops, Since, Until string
	// One of these three is set, once something was asked.
	Later, Problem string
	Results        *screenResults
}

func (screenForm) MaxBytes() int    { return maxScreenBytes }
func (screenForm) MaxSubjects() int { return maxScreenSubjects }

type screenResults struct {
	Total, Flagged, Inconclusive, Clear int
	// Rows are the riskiest.
	Rows     []screenRow
	Basis    *assayv1.Basis
	Warnings []string
	// Form and Packed ask for the same again, as a file.
	Form   screenForm
	Packed string
}

type screenRow struct{ *assayv1.Screening }

// Path is the subject's page, if it has one.
func (s screenRow) Path() string {
	txid, vout, _ := strings.Cut(s.GetSubject(), ":")
	switch {
	case slices.ContainsFunc(s.GetCaveats(), func(c string) bool { return c == "invalid" || c == "other-network" || c == "never-seen" }):
		return ""
	case len(txid) != 64 || strings.Trim(txid, "0123456789abcdefABCDEF") != "":
		return "/address/" + url.PathEscape(s.GetAddress())
	}
	if n, err := strconv.ParseUint(vout, 10, 32); err == nil {
		return "/tx/" + txid + outputAnchor(uint32(n))
	}
	return "/tx/" + txid
}

// PaidTo is a deposit's address.
func (s screenRow) PaidTo() string {
	if strings.HasPrefix(s.Path(), "/tx/") {
		return s.GetAddress()
	}
	return ""
}

func (r *request) screenForm() screenForm {
	return screenForm{Text: r.text("subjects"), Hops: cmp.Or(r.text("hops"), "3"), Since: r.text("since"), Until: r.text("until")}
}

func (f screenForm) page(status int) page {
	return page{Title: "Screen", Area: "Screen", Styles: []string{"findings.css"}, Scripts: []string{"screen.js"}, Data: f, Status: status}
}

// screenPage leaves the work to a panel, as the first screening after a change prepares all exposure.
func screenPage(r *request) (page, error) {
	f := r.screenForm()
	if f.Text != "" {
		f.Text, f.Later = strings.Join(splitSubjects(f.Text), "\n"), "/panel/screen?"+r.URL.RawQuery
	}
	return f.page(http.StatusOK), nil
}

func screenPanel(r *request) (any, error) {
	return r.screenResults(splitSubjects(r.text("subjects")), nil)
}

// screenUpload shows a failure above the form, so that what was pasted is not lost.
func screenUpload(w http.ResponseWriter, r *request) error {
	subjects, warnings, err := r.postedSubjects(w)
	f, code := r.screenForm(), http.StatusOK
	if err == nil {
		f.Results, err = r.screenResults(subjects, warnings)
	}
	if err != nil {
		f.Problem, code = rpc.Message(err), runtime.HTTPStatusFromCode(status.Code(err))
	}
	return show(w, r, "screen", f.page(code))
}

func (r *request) screenResults(subjects, warnings []string) (*screenResults, error) {
	results, basis, err := r.screenAll(subjects)
	if err != nil {
		return nil, err
	}
	counts := map[string]int{}
	for _, s := range results {
		counts[s.GetVerdict()]++
	}
	gravity := func(s *assayv1.Screening) int {
		return slices.Index([]string{screen.Clear, screen.Inconclusive, screen.Flagged}, s.GetVerdict())
	}
	slices.SortStableFunc(results, func(a, b *assayv1.Screening) int {
		return cmp.Or(cmp.Compare(b.GetRisk(), a.GetRisk()), gravity(b)-gravity(a))
	})
	var rows []screenRow
	for _, s := range results[:min(len(results), screenRows)] {
		rows = append(rows, screenRow{s})
	}
	return &screenResults{
		Total: len(results), Flagged: counts[screen.Flagged], Inconclusive: counts[screen.Inconclusive], Clear: counts[screen.Clear],
		Rows: rows, Basis: basis, Warnings: warnings, Form: r.screenForm(), Packed: packSubjects(subjects),
	}, nil
}

// screenAll answers in the subjects' order.
func (r *request) screenAll(subjects []string) (results []*assayv1.Screening, basis *assayv1.Basis, err error) {
	req, err := r.screenRequest(len(subjects))
	if err != nil {
		return nil, nil, err
	}
	for req.Subjects = range slices.Chunk(subjects, screenCall) {
		answer, err := r.api.Screen(r.ctx, req)
		if err != nil {
			return nil, nil, err
		}
		results, basis = append(results, answer.GetResults()...), answer.GetBasis()
	}
	return results, basis, nil
}

// screenDownload screens again, since no result is kept. It sends nothing until it has them all.
func screenDownload(w http.ResponseWriter, r *request) error {
	if err := r.readUpload(w, 4*maxScreenBytes); err != nil {
		return err
	}
	subjects, err := unpackSubjects(r.text("packed"))
	if err != nil {
		return err
	}
	results, _, err := r.screenAll(subjects)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="risks.csv"`)
	out := bufio.NewWriterSize(w, 1<<16)
	csv, err := render.NewCSV(struct{ io.Writer }{out}, new(assayv1.Screening)) // which would flush a bufio.Writer after each row
	for i := 0; i < len(results) && err == nil; i++ {
		err = csv.Write(results[i])
	}
	_ = out.Flush() // only a browser that has gone fails a write
	return nil
}
