// Package shape names the form of one transaction: a peel step, a sweep, a
// batch payout and so on. A shape is a lead, not proof. docs/methods/shapes.md gives
// the rules, and the package stored finds them in a graph.
package shape

// Version rises whenever the same transaction and settings can give another Verdict.
const Version = 1

// Shape is the form of a transaction.
type Shape uint8

// The shapes, in the order that they are tried.
const (
	Coinbase Shape = iota
	CoinJoin
	MarketTrade
	JointFunding
	WhirlpoolTx0
	Data
	Sweep
	BatchPayout
	PeelStep
	Payment
	Other
)

var names = [...]string{
	Coinbase: "coinbase", CoinJoin: "coinjoin", MarketTrade: "market-trade", JointFunding: "joint-funding", WhirlpoolTx0: "whirlpool-tx0",
	Data: "data", Sweep: "sweep", BatchPayout: "batch-payout", PeelStep: "peel-step", Payment: "payment", Other: "other",
}

// String returns the name that users see.
func (s Shape) String() string { return names[s] }
