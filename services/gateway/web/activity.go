package web

import (
	"net/url"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/gateway/web/picture"
)

type activityView struct {
	*assayv1.Activity
	Chart *picture.Chart
	// Entity says whose it is. Own is the entity of an address, and All the page that reads everything.
	Entity   bool
	Own, All string
}

func (c client) activity(req *assayv1.GetActivityRequest, own string) (*activityView, error) {
	activity, err := c.api.GetActivity(c.ctx, req)
	var points []picture.Point
	for _, b := range activity.GetBalances() {
		points = append(points, picture.Point{Time: b.GetTime(), Sat: b.GetBalanceSat()})
	}
	return &activityView{Activity: activity, Chart: picture.Steps(points), Entity: req.GetEntity(), Own: own}, err
}

func activityPanel(r *request) (any, error) {
	address := r.PathValue("address")
	v, err := r.activity(&assayv1.GetActivityRequest{Address: address, Entity: r.text("of") == "entity", All: r.text("all") != ""}, r.text("own"))
	v.All = "/entity/" + url.PathEscape(address) + "?all=1"
	if !v.Entity {
		v.All = "/address/" + url.PathEscape(address) + "?all=1"
	}
	return v, err
}
