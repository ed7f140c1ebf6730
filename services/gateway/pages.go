package gateway

import (
	"errors"
	"strconv"

	"github.com/assay-btc/assay/internal/schema"
)

var errBadPage = invalid(errors.New("the page is not a next_page that this command gave"))

func pageOf(p schema.Pos) *string { return new(strconv.FormatUint(uint64(p), 36)) }

func parsePage(page string, first schema.Pos) (schema.Pos, error) {
	if page == "" {
		return first, nil
	}
	p, err := strconv.ParseUint(page, 36, 64)
	if err != nil {
		return 0, errBadPage
	}
	return schema.Pos(p), nil
}
