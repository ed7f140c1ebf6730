package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// showEntity takes the other address of --why, and the command that asks about the same entity again.
func showEntity(w io.Writer, e *assayv1.Entity, other, again string) {
	fmt.Fprintf(w, "Address\t%s\n", e.GetAddress())
	if e.GetSeen() {
		fmt.Fprintf(w, "Entity\t%s, of size %s\n", e.GetId(), words.Count(e.GetSize()))
	} else {
		fmt.Fprintln(w, "Entity\tnone: never seen in the scanned blocks")
	}
	if e.GetPartialHistory() {
		fmt.Fprintln(w, "Caution\tthe graph lacks some blocks, so members and amounts may be missing")
	}
	showEntityLabels(w, e)
	showLeads(w, e.GetLeads(), e.GetLeadsChecked())
	showHint(w, e.GetFirstRelay(), again)
	showLayers(w, e.GetLayers(), or(e.LabelsVersion, "none"))
	if e.Together != nil {
		showWhy(w, e, words.Plain(strings.TrimSpace(other)))
		return
	}
	if t := e.GetTotals(); t != nil {
		showTotals(w, t)
	} else if e.GetSeen() {
		fmt.Fprintf(w, "Totals\ton request: %s --totals\n", again)
	}
	if len(e.GetMembers()) > 0 {
		fmt.Fprintf(w, "\nMembers:\n  %s\n", strings.Join(e.GetMembers(), "\n  "))
	}
	if e.NextPage != nil {
		fmt.Fprintf(w, "More: %s --page %s\n", again, e.GetNextPage())
	}
}

func showEntityLabels(w io.Writer, e *assayv1.Entity) {
	for _, l := range e.GetLabels() {
		reach := "through "
		if !l.GetWholeEntity() {
			reach = "only of "
		}
		fmt.Fprintf(w, "Label\t%s (%s; %s, confidence %d), %s\n",
			words.Plain(l.GetLabel()), or(l.Category, "no category"), words.Plain(l.GetSource()), l.GetConfidence(), reach+or(l.Via, e.GetAddress()))
	}
	if more := e.GetLabelCount() - int64(len(e.GetLabels())); more > 0 {
		fmt.Fprintf(w, "Label\tand %s more\n", words.Count(more))
	}
	if e.GetLabelsConflict() {
		fmt.Fprintln(w, "Conflict\tthese labels disagree: one is wrong, or the entity has several owners")
	}
}

func showLeads(w io.Writer, leads []*assayv1.Lead, checked bool) {
	for _, l := range leads {
		fmt.Fprintf(w, "Lead\tunconfirmed: may be a mixer (%s rule, confidence %d; chains: %s)\n\t%s serves in the chain from %s\n",
			l.GetRule(), l.GetConfidence(), words.Count(l.GetChains()), l.GetVia(), l.GetTxid())
	}
	if !checked {
		fmt.Fprintln(w, "Lead\tunknown: the entity is too large to hold against so many mixers")
	}
}

func showHint(w io.Writer, r *assayv1.FirstRelay, again string) {
	if r != nil && !r.GetChecked() {
		fmt.Fprintf(w, "Network hint\ton request: %s --hint\n", again)
	}
	h := r.GetHint()
	if h == nil {
		return
	}
	settings, _ := json.Marshal(h.GetSettings().AsMap()) // they are numbers
	fmt.Fprintf(w, "Network hint\ta lead, not proof: %s may send this entity's transactions, or only pass them on\n", words.Plain(h.GetPeer()))
	fmt.Fprintf(w, "\tfirst for %d of %d spends seen by %s, where %.0f%% is usual (chance %.2g)\n",
		h.GetAgree(), h.GetSeen(), words.Plain(strings.Join(h.GetListeners(), ", ")), 100*h.GetExpectedShare(), h.GetChance())
	fmt.Fprintf(w, "\t%s rule, version %d, %s\n", h.GetRule(), h.GetVersion(), settings)
	shown := h.GetTxids()[:min(len(h.GetTxids()), 10)]
	fmt.Fprintf(w, "\t%s\n", strings.Join(shown, "\n\t"))
	if more := len(h.GetTxids()) - len(shown); more > 0 {
		fmt.Fprintf(w, "\tand %d more, which --json gives\n", more)
	}
}

func showLayers(w io.Writer, l *assayv1.AppliedLayers, labelsVersion string) {
	if l == nil {
		return
	}
	for _, layer := range l.GetApplied() {
		fmt.Fprintf(w, "Layer\t%s: %s merges in the graph; refused %s of two large entities and %s of different labels\n",
			layer.GetName(), words.Count(layer.GetMerges()), words.Count(layer.GetRefusedBothLarge()), words.Count(layer.GetRefusedDifferentLabels()))
	}
	settings, _ := json.Marshal(l.GetSettings().AsMap()) // they are numbers
	fmt.Fprintf(w, "Settings\t%s, labels version %s\n", settings, labelsVersion)
	shown := l.GetRefusals()[:min(len(l.GetRefusals()), 5)]
	for _, r := range shown {
		fmt.Fprintf(w, "Kept apart\t%s: %s, by %s in %s\n", r.GetStep().GetTo(), r.GetReason(), r.GetStep().GetRule(), r.GetStep().GetTxid())
	}
	if more := l.GetKeptApart() - int64(len(shown)); more > 0 {
		fmt.Fprintf(w, "Kept apart\tand %s\n", words.Counted(more, "more entity"))
	}
}

func showWhy(w io.Writer, e *assayv1.Entity, other string) {
	switch {
	case e.OtherId == nil:
		fmt.Fprintf(w, "\nNot together: %s was never seen in the scanned blocks.\n", other)
	case !e.GetTogether():
		fmt.Fprintf(w, "\nNot together: no rule joins them. The entity of %s is %s.\n", other, e.GetOtherId())
	case len(e.GetPath()) == 0:
		fmt.Fprintln(w, "\nThey are the same address.")
	default:
		fmt.Fprintf(w, "\nTogether:\n  %s\n", e.GetAddress())
		for _, step := range e.GetPath() {
			fmt.Fprintf(w, "    %s in %s, block %d\n  %s\n", step.GetRule(), step.GetTxid(), step.GetHeight(), step.GetTo())
		}
	}
}

func showTotals(w io.Writer, t *assayv1.EntityTotals) {
	fmt.Fprintf(w, "Received\t%s\nSent\t%s\nBalance\t%s\nTransactions\t%s\n", words.BTC(t.GetReceivedSat()), words.BTC(t.GetSentSat()), words.BTC(t.GetBalanceSat()), words.Count(t.GetTransactions()))
	first, last := t.GetFirstSeen(), t.GetLastSeen()
	fmt.Fprintf(w, "First seen\t%s, block %d\nLast seen\t%s, block %d\n", words.When(first.GetTime()), first.GetHeight(), words.When(last.GetTime()), last.GetHeight())
	showNeighbours(w, "Payers", t.GetPayers())
	showNeighbours(w, "Payees", t.GetPayees())
}

func showNeighbours(w io.Writer, title string, side *assayv1.Neighbours) {
	fmt.Fprintf(w, "\n%s: %s, and %s unattributed\n", title, words.Count(side.GetCount()), words.BTC(side.GetUnattributedSat()))
	for _, n := range side.GetTop() {
		var names []string
		for _, l := range n.GetLabels() {
			names = append(names, words.Plain(l.GetLabel()))
		}
		if n.GetLabelsConflict() {
			names = append(names, "(in conflict)")
		}
		fmt.Fprintf(w, "  %s\t%s\tsize %s\t%s\n", n.GetId(), words.BTC(n.GetValueSat()), words.Count(n.GetSize()), strings.Join(names, "; "))
	}
}
