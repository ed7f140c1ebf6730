package coinjoin

// Family is a CoinJoin protocol. Its numbers are stored.
type Family uint8

// The families, in the order that they are tried.
const (
	None Family = iota
	Whirlpool
	Wasabi1
	Wasabi2
	JoinMarket
)

// String returns the name that users see.
func (f Family) String() string {
	switch f {
	case None:
		return "none"
	case Whirlpool:
		return "whirlpool"
	case Wasabi1:
		return "wasabi1"
	case Wasabi2:
		return "wasabi2"
	case JoinMarket:
		return "joinmarket"
	default:
		return "unknown"
	}
}

// Match is the verdict on one transaction. The zero value means no CoinJoin.
type Match struct {
	Family Family
	// Confidence, from 0 to 100, ranks leads. It is not a probability.
	Confidence uint8
	// Denomination is the value, in satoshis, that EqualOutputs outputs share.
	// For Wasabi 2, which mixes many, it is the commonest.
	Denomination int64
	EqualOutputs int
}
