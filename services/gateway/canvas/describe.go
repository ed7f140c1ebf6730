package canvas

import (
	"cmp"
	"slices"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// maxFoldLabels bounds those that a fan tells of.
const maxFoldLabels = 20

// appendNew appends the labels whose text and list are not there yet.
func appendNew(to, labels []*assayv1.Label) []*assayv1.Label {
	for _, l := range labels {
		if len(to) < maxFoldLabels && !slices.ContainsFunc(to, func(o *assayv1.Label) bool { return o.Label == l.Label && o.Source == l.Source }) {
			to = append(to, l)
		}
	}
	return to
}

func illicit(n *node) bool { return slices.ContainsFunc(n.Labels, (*assayv1.Label).GetIllicit) }

var endings = map[string]string{
	"unspent": "unspent", "unspendable": "unspendable", "coinbase": "newly mined", "service": "at a service",
	"unnamed-service": "likely a service", "coinjoin": "at a CoinJoin", "mixer": "at a mixer", "not-followed": "not followed yet",
	"time-limit": "outside the dates", "amount-limit": "too small", "size-limit": "cut short",
	"before-graph": "before the graph", "unknown-inputs": "inputs unknown",
}

// Ending words the reason for which a trace ends.
func Ending(reason string) string { return cmp.Or(endings[reason], reason) }

// Describe gives each node its two lines and its colour.
func (s *Sheet) Describe(strands []*assayv1.Strand) {
	for _, n := range s.Nodes {
		n.Name, n.Detail, n.Tone = describe(n)
		if len(n.Labels) > 0 && n.Kind != Fan {
			first := max(0, slices.IndexFunc(n.Labels, (*assayv1.Label).GetIllicit))
			n.Name, n.Tone = words.Plain(n.Labels[first].Label), cmp.Or(n.Tone, "service")
		}
		if illicit(n) {
			n.Tone = "illicit"
		}
	}
	for _, strand := range strands {
		if n := s.byID[strand.Start]; n != nil && strand.PickedAt != nil {
			n.Detail, n.Tone = "guess, "+n.Detail, cmp.Or(n.Tone, "mixer")
		} else if n != nil {
			n.Tone = cmp.Or(n.Tone, "focus")
		}
	}
}

func describe(n *node) (name, detail, tone string) {
	switch n.Kind {
	case Mixer:
		return "Mixer", words.Short(n.Id), "mixer"
	case CoinJoin:
		return "CoinJoin", words.Short(n.Id), "mixer"
	case PeelChain:
		return "Peel chain", words.Counted(n.Folded, "transaction"), "folded"
	case Fan:
		if detail = "folded"; len(n.Labels) > 0 {
			detail = "folded, some labelled"
		}
		return words.Counted(n.Folded, "more output"), detail, "folded"
	case Address:
		return words.Short(n.Id), "what it received", ""
	case Transaction:
		return "tx " + n.Id[:8], "block " + words.Count(n.GetHeight()), ""
	}
	if detail = "value unknown"; n.ValueSat != nil {
		detail = words.ShortBTC(*n.ValueSat)
	}
	if reason := n.Marks[0].GetReason(); reason != "" {
		if detail = Ending(reason); reason == "unnamed-service" {
			tone = "service"
		}
	}
	return words.Short(cmp.Or(n.GetAddress(), n.Id)), detail, tone
}
