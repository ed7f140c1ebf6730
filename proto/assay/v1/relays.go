package assayv1

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"
)

// Limits on first-relay records.
const (
	MaxRelays      = 100_000
	MaxKeepSeconds = 366 * 24 * 3600
)

// Validate checks the request's limits.
func (r *ImportRelaysRequest) Validate() error {
	if r.KeepSeconds != nil && (r.GetKeepSeconds() < 1 || r.GetKeepSeconds() > MaxKeepSeconds) {
		return errors.New("records can be kept from 1 second to 366 days")
	}
	return within("the number of records", int64(len(r.GetRecords())), 0, MaxRelays)
}

// Validate checks the request's limits.
func (r *ListRelaysRequest) Validate() error {
	return within("the number of txids", int64(len(r.GetTxids())), 0, MaxPage)
}

// Validate checks that the request says what to erase.
func (r *RemoveRelaysRequest) Validate() error {
	if r.GetAll() == (r.GetListener() != "" || r.GetPeer() != "") {
		return errors.New("name a listener, a peer or both, or else all")
	}
	return nil
}

// Redacted is the request for the audit log, which must hold no peer's address.
func (r *ImportRelaysRequest) Redacted() proto.Message {
	return &ImportRelaysRequest{KeepSeconds: r.KeepSeconds, Records: []*Relay{{Peer: fmt.Sprintf("(%d withheld)", len(r.GetRecords()))}}}
}

// Redacted is the request for the audit log. A listener may be named after its address.
func (r *RemoveRelaysRequest) Redacted() proto.Message {
	withheld := func(text string) string {
		if text == "" {
			return ""
		}
		return "(withheld)"
	}
	return &RemoveRelaysRequest{All: r.GetAll(), Listener: withheld(r.GetListener()), Peer: withheld(r.GetPeer())}
}
