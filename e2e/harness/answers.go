package harness

// These types spell out the documented JSON, apart from the product's own
// messages, so that a renamed field or a number in quotes fails a test.

// Status is what scan and status print.
type Status struct {
	Totals
	Digest       string
	MixerPayouts []Flagged `json:"mixer_payouts"`
	Source       string
	Shards       int
	Layers       int
	Job          *struct{ ID, State string }
}

// Totals is the part of a Status that the blocks alone decide.
type Totals struct {
	Network, Tip                          string
	From, Height                          int64
	Blocks, Transactions, Inputs, Outputs int64
	Addresses, Entities, CoinJoins        int64
	MissingBlocks                         int64 `json:"missing_blocks"`
	UnresolvedInputs                      int64 `json:"unresolved_inputs"`
	EarlierInputs                         int64 `json:"earlier_inputs"`
	Fees                                  int64 `json:"fees_sat"`
	UnknownFees                           int64 `json:"unknown_fees"`
}

// Flagged is how much one mixer rule flags.
type Flagged struct {
	Rule         string
	Transactions int64
}

// Block is what block prints.
type Block struct {
	Height, Time, Size, Weight int64
	Hash, Previous             string
	Txids                      []string
}

// Tx is what tx prints, but for ChainFeatures.
type Tx struct {
	Txid                       string
	Height, Time, Size, Weight int64
	Coinbase                   bool
	Version                    uint32
	LockTime                   uint32 `json:"lock_time"`
	Fee                        *int64 `json:"fee_sat"`
	Inputs                     []Input
	Outputs                    []Output
	CoinJoin                   string
}

// Input is part of a Tx. A text that is null is empty here, as everywhere.
type Input struct {
	Txid, Address, Type string
	Vout, Sequence      uint32
	Value               *int64 `json:"value_sat"`
}

// Output is part of a Tx.
type Output struct {
	Address, Type, Script string
	Value                 int64  `json:"value_sat"`
	SpentBy               string `json:"spent_by"`
}

// Address is what address prints.
type Address struct {
	Address, Entity string
	Seen            bool
	Partial         bool  `json:"partial_history"`
	Received        int64 `json:"received_sat"`
	Sent            int64 `json:"sent_sat"`
	Balance         int64 `json:"balance_sat"`
	Transactions    int64
	EntitySize      int64 `json:"entity_size"`
	History         []Movement
	NextPage        string `json:"next_page"`
}

// Movement is one transaction of an Address.
type Movement struct {
	Txid         string
	Height, Time int64
	Received     int64 `json:"received_sat"`
	Sent         int64 `json:"sent_sat"`
}

// Finding is a line of findings.
type Finding struct {
	ID, Kind, Rule string
	Confidence     int
	Txids          []string
	Evidence       struct{ Mixer MixerEvidence }
}

// MixerEvidence is the evidence of a mixer Finding.
type MixerEvidence struct {
	Length                                               int
	MedianGap                                            float64 `json:"median_gap_minutes"`
	Paid                                                 int64   `json:"paid_sat"`
	Sweeper                                              *Sweeper
	Anomalies, Service, Recipients, Depositors, Deposits []string
}

// Sweeper gathered a mixer's deposits.
type Sweeper struct {
	Txid         string
	Inputs       int
	P2SHOutputs  int `json:"p2sh_outputs"`
	OtherOutputs int `json:"other_outputs"`
}

// ChainFeatures says where a transaction stands in a chain of candidates.
type ChainFeatures struct {
	Rule, Chain       string
	Mixer             bool
	Length            int
	MedianGap         *float64 `json:"median_gap_minutes"`
	Backward, Forward ChainSide
	Sweeper           *Sweeper
}

// ChainSide is the steps of a chain before or after a candidate.
type ChainSide struct {
	Length, Anomalies int
	Patterns          map[string]int
}
