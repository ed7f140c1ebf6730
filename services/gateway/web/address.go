package web

import (
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

type addressView struct {
	*assayv1.Address
	Pager pager
	All   bool
}

func addressPage(r *request) (page, error) {
	address, err := r.api.GetAddress(r.ctx, &assayv1.GetAddressRequest{Address: r.PathValue("address"), Page: r.text("page")})
	return page{Title: "Address " + words.Short(address.GetAddress()), Area: explore, Data: addressView{address, r.pager("page", address.GetNextPage()), r.text("all") != ""}}, err
}

// screenAtOnce screens unless that would take long and has not been asked for. It then gives the URL that asks.
func (r *request) screenAtOnce(subjects ...string) (results []*assayv1.Screening, patiently string, err error) {
	screened, err := r.api.Screen(r.ctx, &assayv1.ScreenRequest{Subjects: subjects, AtOnce: r.text("wait") == ""})
	if screened.GetDeclined() {
		patiently = r.with("wait", "1")
	}
	return screened.GetResults(), patiently, err
}

func exposurePanel(r *request) (any, error) {
	results, patiently, err := r.screenAtOnce(r.PathValue("address"))
	return struct {
		Results   []*assayv1.Screening
		Patiently string
	}{results, patiently}, err
}
