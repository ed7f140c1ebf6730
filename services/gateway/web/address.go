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

func exposurePanel(r *request) (any, error) {
	screened, err := r.api.Screen(r.ctx, &assayv1.ScreenRequest{Subjects: []string{r.PathValue("address")}})
	if err != nil {
		return nil, err
	}
	return screened.GetResults()[0], nil
}
