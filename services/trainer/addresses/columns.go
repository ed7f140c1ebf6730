package addresses

import (
	"slices"

	"github.com/assay-btc/assay/internal/script"
)

// The groups of columns.
const (
	Activity = "activity"
	Habits   = "habits"
	Entity   = "entity"
	Graph    = "graph"
)

var (
	// Groups lists the groups in the order of their columns.
	Groups = []string{Activity, Habits, Entity, Graph}

	columnsOf = map[string][]column{Activity: activityColumns, Habits: habitColumns(), Entity: entityColumns(), Graph: graphColumns}
)

// column has no value if a profile does not give it.
type column struct {
	name, phrase string
	value        func(*profile) float64
}

// Describe gives a plain phrase for a column. One of another source is its own description.
func Describe(name string) string {
	for _, columns := range columnsOf {
		if at := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); at >= 0 {
			return columns[at].phrase
		}
	}
	return name
}

var activityColumns = []column{
	{"transactions", "the number of its transactions", func(p *profile) float64 { return float64(p.total.Count) }},
	{"received_sat", "the total that it received", func(p *profile) float64 { return float64(p.total.Received) }},
	{"sent_sat", "the total that it sent", func(p *profile) float64 { return float64(p.total.Sent) }},
	{"balance_sat", "its balance", func(p *profile) float64 { return float64(p.total.Balance()) }},
	{"received_min_sat", "its smallest receipt", func(p *profile) float64 { return p.received.least() }},
	{"received_max_sat", "its largest receipt", func(p *profile) float64 { return p.received.most() }},
	{"received_mean_sat", "its mean receipt", func(p *profile) float64 { return p.received.mean() }},
	{"received_deviation_sat", "the spread of its receipts", func(p *profile) float64 { return p.received.deviation() }},
	{"sent_min_sat", "its smallest payment", func(p *profile) float64 { return p.sent.least() }},
	{"sent_max_sat", "its largest payment", func(p *profile) float64 { return p.sent.most() }},
	{"sent_mean_sat", "its mean payment", func(p *profile) float64 { return p.sent.mean() }},
	{"sent_deviation_sat", "the spread of its payments", func(p *profile) float64 { return p.sent.deviation() }},
	{"in_degree", "the inputs of all the transactions that pay it", func(p *profile) float64 { return p.payers.sum() }},
	{"in_degree_mean", "the inputs of a transaction that pays it", func(p *profile) float64 { return p.payers.mean() }},
	{"in_degree_deviation", "the spread in the inputs of the transactions that pay it", func(p *profile) float64 { return p.payers.deviation() }},
	{"out_degree", "the outputs of all the transactions that spend from it", func(p *profile) float64 { return p.payees.sum() }},
	{"out_degree_mean", "the outputs of a transaction that spends from it", func(p *profile) float64 { return p.payees.mean() }},
	{"out_degree_deviation", "the spread in the outputs of the transactions that spend from it", func(p *profile) float64 { return p.payees.deviation() }},
	{"paid_with_mean", "the outputs of a transaction that pays it", func(p *profile) float64 { return p.paidWith.mean() }},
	{"spent_with_mean", "the inputs of a transaction that spends from it", func(p *profile) float64 { return p.spentWith.mean() }},
	{"received_share", "its share of a transaction that pays it", func(p *profile) float64 { return p.receivedShare.mean() }},
	{"sent_share", "its share of a transaction that spends from it", func(p *profile) float64 { return p.sentShare.mean() }},
	{"sending_share", "the share of its transactions that spend from it", func(p *profile) float64 { return p.sent.n / p.size.n }},
	{"change_share", "the share of its payments that return change to it", func(p *profile) float64 { return p.change.mean() }},
	{"coinbase_share", "the share of its receipts that are newly mined", func(p *profile) float64 { return p.mined.mean() }},
	{"round_share", "the share of its receipts that are round amounts", func(p *profile) float64 { return p.round.mean() }},
	{"size_mean", "the mean size of its transactions", func(p *profile) float64 { return p.size.mean() }},
	{"fee_mean_sat", "the mean fee of its payments", func(p *profile) float64 { return p.fee.mean() }},
	{"age_blocks", "the blocks since it first appeared", func(p *profile) float64 { return float64(p.age) }},
	{"idle_blocks", "the blocks since its last transaction", func(p *profile) float64 { return float64(p.idle) }},
	{"gap_seconds", "the mean time between its transactions", func(p *profile) float64 { return (p.time.most() - p.time.least()) / max(p.time.n-1, 1) }},
	{"held_min_blocks", "the fewest blocks that it kept a coin", func(p *profile) float64 { return p.held.least() }},
	{"held_mean_blocks", "the mean blocks that it keeps a coin", func(p *profile) float64 { return p.held.mean() }},
}

// habitColumns tell one wallet program, or its settings, from another.
func habitColumns() []column {
	columns := []column{
		{"version_mean", "the version of its payments", func(p *profile) float64 { return p.version.mean() }},
		{"lock_height_share", "the share of its payments that are locked to a height", func(p *profile) float64 { return p.lockHeight.mean() }},
		{"lock_time_share", "the share of its payments that are locked to a time", func(p *profile) float64 { return p.lockTime.mean() }},
		{"final_share", "the share of its inputs with the final sequence number", func(p *profile) float64 { return p.final.mean() }},
		{"replaceable_share", "the share of its inputs that allow replacement", func(p *profile) float64 { return p.replaceable.mean() }},
		{"zero_sequence_share", "the share of its inputs with sequence number 0", func(p *profile) float64 { return p.zero.mean() }},
		{"fee_rate_mean", "the fee rate of its payments", func(p *profile) float64 { return p.feeRate.mean() }},
		{"input_weight_mean", "the weight of its payments for each input", func(p *profile) float64 { return p.inputWeight.mean() }},
		{"wait_low_blocks", "the age of the younger coins in its payments", func(p *profile) float64 { return p.waitLow.mean() }},
		{"wait_high_blocks", "the age of the older coins in its payments", func(p *profile) float64 { return p.waitHigh.mean() }},
	}
	for _, t := range []script.Type{script.P2PKH, script.P2SH, script.P2WPKH, script.P2WSH, script.P2TR} {
		columns = append(columns, column{"is_" + t.String(), "whether its type is " + t.String(), func(p *profile) float64 { return flag(p.kind == t) }})
	}
	return columns
}

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
