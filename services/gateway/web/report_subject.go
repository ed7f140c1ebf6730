package web

import (
	"regexp"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// reportSubject is the part of a report that differs by what it is of.
type reportSubject struct {
	Title, Template string
	Data            any
	// Saved, if set, is what a case rested on when it was saved.
	Saved *assayv1.Basis
}

var findingID = regexp.MustCompile(`^[[:xdigit:]]{64}`)

func (c client) subjectOf(id string) (reportSubject, error) {
	id = strings.TrimSpace(id)
	if strings.HasPrefix(id, "case-") {
		v, err := c.caseEvidence(id)
		if err != nil {
			return reportSubject{}, err
		}
		return reportSubject{Title: v.Title, Template: "case-evidence", Data: v, Saved: v.Basis.Basis}, nil
	}
	if kind, finding, ok := strings.Cut(id, ":"); ok && slices.Contains(assayv1.FindingKinds, strings.ToLower(kind)) {
		return c.findingSubject(strings.ToLower(kind), finding)
	}
	if !findingID.MatchString(id) {
		return c.addressSubject(id)
	}
	for _, kind := range assayv1.FindingKinds {
		// A kind that needs a model or a study has no findings without one.
		s, err := c.findingSubject(kind, id)
		if code := status.Code(err); code != codes.NotFound && code != codes.FailedPrecondition && code != codes.InvalidArgument {
			return s, err
		}
	}
	return reportSubject{}, status.Error(codes.NotFound, "no finding has that id; `assay findings` lists them, and a report on a transaction starts as a case in the web app")
}

func (c client) findingSubject(kind, id string) (reportSubject, error) {
	v, err := c.findingEvidence(kind, id)
	if err != nil {
		return reportSubject{}, err
	}
	return reportSubject{Title: v.Title, Template: "finding-evidence", Data: v}, nil
}

const reportedHistory = 200

func (c client) addressSubject(id string) (reportSubject, error) {
	address, err := c.api.GetAddress(c.ctx, &assayv1.GetAddressRequest{Address: id, Limit: new(int32(reportedHistory))})
	if status.Code(err) == codes.InvalidArgument {
		err = invalid("a report is of an address, a finding or a case, and this is %s", status.Convert(err).Message())
	}
	if err != nil {
		return reportSubject{}, err
	}
	activity, err := c.activity(&assayv1.GetActivityRequest{Address: id}, address.GetEntity())
	if err != nil {
		return reportSubject{}, err
	}
	screened, err := c.api.Screen(c.ctx, &assayv1.ScreenRequest{Subjects: []string{id}})
	return reportSubject{Title: "Address " + address.GetAddress(), Template: "address-evidence", Data: struct {
		Address  *assayv1.Address
		Activity *activityView
		Screened *assayv1.ScreenResponse
	}{address, activity, screened}}, err
}
