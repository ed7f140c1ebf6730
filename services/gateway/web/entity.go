package web

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const (
	pageMembers = 20
	// screenedMembers is how many of an entity's addresses its exposure is of.
	screenedMembers = 20
	shownRisks      = 5
)

type entityView struct {
	*assayv1.Entity
	Pager pager
	All   bool
	// Why is the address whose tie to this one is shown.
	Why string
}

func entityPage(r *request) (page, error) {
	e, err := r.api.GetEntity(r.ctx, &assayv1.GetEntityRequest{Address: r.PathValue("address"), Page: r.text("page"), Limit: new(int32(pageMembers)), Totals: new(false)})
	v := entityView{Entity: e, Pager: r.pager("page", e.GetNextPage()), All: r.text("all") != "", Why: r.text("why")}
	if other := slices.IndexFunc(e.GetMembers(), func(m string) bool { return m != e.GetAddress() }); v.Why == "" && other >= 0 {
		v.Why = e.GetMembers()[other]
	}
	return page{Title: "Entity " + words.Short(cmp.Or(e.GetId(), e.GetAddress())), Area: explore, Data: v}, err
}

func whyPanel(r *request) (any, error) {
	e, err := r.api.GetEntity(r.ctx, &assayv1.GetEntityRequest{Address: r.PathValue("address"), Why: r.text("other"), Limit: new(int32), Totals: new(false)})
	const mostSteps = 200
	return struct {
		*assayv1.Entity
		Other string
		Steps []*assayv1.JoinStep
	}{e, r.text("other"), e.GetPath()[:min(len(e.GetPath()), mostSteps)]}, err
}

type entityExposure struct {
	Size     int64
	Screened int
	// Direct is summed over the addresses. Exposure from further off is not, since value that moves between them would count twice.
	Direct    []*assayv1.Exposure
	Riskiest  []*assayv1.Screening
	Patiently string
}

// entityExposurePanel screens the members that bear labels, and then the oldest.
func entityExposurePanel(r *request) (any, error) {
	e, err := r.api.GetEntity(r.ctx, &assayv1.GetEntityRequest{Address: r.PathValue("address"), Limit: new(int32(screenedMembers)), Totals: new(false)})
	if err != nil {
		return nil, err
	}
	subjects := []string{e.GetAddress()}
	for _, l := range e.GetLabels() {
		if l.GetIllicit() && l.Via != nil {
			subjects = append(subjects, l.GetVia())
		}
	}
	given := map[string]bool{}
	subjects = slices.DeleteFunc(append(subjects, e.GetMembers()...), func(s string) bool {
		again := given[s]
		given[s] = true
		return again
	})
	results, patiently, err := r.screenAtOnce(subjects[:min(len(subjects), screenedMembers)]...)
	slices.SortStableFunc(results, func(a, b *assayv1.Screening) int { return cmp.Compare(b.GetRisk(), a.GetRisk()) })
	risky := slices.DeleteFunc(slices.Clone(results), func(s *assayv1.Screening) bool { return s.GetRisk() == 0 })
	return entityExposure{e.GetSize(), len(results), sumDirect(results), risky[:min(len(risky), shownRisks)], patiently}, err
}

// sumDirect gives each sum its share of all that the addresses received or sent, and the first address's example.
func sumDirect(results []*assayv1.Screening) (sums []*assayv1.Exposure) {
	totals := map[string]int64{}
	for _, s := range results {
		totals["receiving"] += s.GetReceivedSat()
		totals["sending"] += s.GetSentSat()
		for _, e := range s.GetExposure() {
			at := slices.IndexFunc(sums, func(sum *assayv1.Exposure) bool {
				return sum.GetCategory() == e.GetCategory() && sum.GetDirection() == e.GetDirection()
			})
			switch {
			case e.GetHops() != 1:
			case at < 0:
				sums = append(sums, e)
			default:
				sums[at].ValueSat, sums[at].Risk = sums[at].GetValueSat()+e.GetValueSat(), max(sums[at].GetRisk(), e.GetRisk())
			}
		}
	}
	for _, sum := range sums {
		sum.Share = float64(sum.GetValueSat()) / float64(max(totals[sum.GetDirection()], 1))
	}
	return sums
}
