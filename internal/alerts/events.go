package alerts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// The events in an alert's life.
const (
	Raised    = "raised"
	Moved     = "moved"
	Retracted = "retracted"
	Restored  = "restored"
)

// Events lists them.
var Events = []string{Raised, Moved, Retracted, Restored}

// IDOf names an alert by what it is about, and not by its block, so that a
// transaction which is mined again keeps its alert.
func IDOf(a *assayv1.Alert) string {
	about := a.GetTxid()
	if a.GetKind() == Exposure {
		about = a.GetCategory()
	}
	return "a" + nameOf([]byte(a.GetWatchId() + " " + a.GetKind() + " " + a.GetAddress() + " " + about))[:24]
}

// Settle adds to h, which has yet to be committed, the events that turn the
// standing alerts into the wanted ones. For one that is no longer wanted, why
// gives the reason to retract it, or "" to leave it.
func (s *Store) Settle(ctx context.Context, h *Head, standing map[string]*assayv1.Alert, wanted []*assayv1.Alert, why func(*assayv1.Alert) string) error {
	if len(standing)+len(wanted) == 0 {
		return nil
	}
	retracted, err := getJSON[map[string]int64](ctx, s, h.Retracted)
	if err != nil {
		return err
	}
	if retracted == nil {
		retracted = map[string]int64{}
	}
	var gone, changes []change
	seen, restored := make(map[string]bool, len(wanted)), false
	for _, a := range wanted {
		id := IDOf(a)
		if seen[id] {
			continue
		}
		a.AlertId, seen[id] = id, true
		switch old := standing[id]; {
		case old == nil && retracted[id] == 0:
			changes = append(changes, event(a, Raised, 0, 0))
		case old == nil:
			changes, restored = append(changes, event(a, Restored, retracted[id], 0)), true
			delete(retracted, id)
		case old.GetBlockHash() != a.GetBlockHash():
			changes = append(changes, event(a, Moved, old.GetRevision(), old.GetHeight()))
		}
	}
	for _, old := range slices.SortedFunc(maps.Values(standing), func(a, b *assayv1.Alert) int { return cmp.Compare(a.GetSequence(), b.GetSequence()) }) {
		if reason := why(old); reason != "" && !seen[old.GetAlertId()] {
			a := proto.CloneOf(old)
			a.Reason, gone = &reason, append(gone, event(a, Retracted, old.GetRevision(), old.GetHeight()))
			retracted[a.GetAlertId()] = a.GetRevision()
		}
	}
	if restored || len(gone) > 0 {
		if h.Retracted, err = s.putJSON(ctx, retracted); err != nil {
			return err
		}
	}
	return s.append(ctx, h, append(gone, changes...))
}

// event leaves the sequence and the time out of the id, so that an event which
// is worked out again, after a restore, has the id that it had.
func event(a *assayv1.Alert, what string, after, left int64) change {
	a.Event, a.Revision, a.Time = what, after+1, time.Now().Unix()
	a.Id = "e" + nameOf(fmt.Appendf(nil, "%s %d %s %s", a.GetAlertId(), a.GetRevision(), what, a.GetBlockHash()))[:24]
	return change{a, left}
}
