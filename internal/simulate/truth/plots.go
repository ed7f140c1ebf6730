package truth

// PeelChain is a planted chain of payouts: a mixer's, or a look-alike.
type PeelChain struct {
	Owner      uint32 `json:"owner"`
	ScriptType string `json:"script_type"`      // of the first step's input
	Reason     string `json:"reason,omitempty"` // why a look-alike is no mixer

	// Sweeper gathered the deposits. Two chains may share one.
	Sweeper    string   `json:"sweeper"`
	Depositors []string `json:"depositors"` // the input addresses of the deposits, sorted, each once

	// Payouts are the steps with one input and two outputs, in order. In a
	// mixer's chain they are exactly the candidates, and the first names the chain.
	Payouts    []string `json:"payouts"`
	Recipients []string `json:"recipients"` // Recipients[i] got the smaller output of Payouts[i]
	Anomalies  []string `json:"anomalies"`  // the steps of any other shape

	// Closer is the sweeper that spends the remainder, or "" if nothing does.
	Closer string `json:"closer,omitempty"`
}

// The reasons why a look-alike is no mixer.
const (
	TooShort         = "too_short"
	TooFast          = "too_fast"
	TooSlow          = "too_slow"
	BelowOneBTC      = "below_1_btc"
	EvenSplit        = "even_split"
	ChangesType      = "changes_type"
	TooManyAnomalies = "too_many_anomalies"
)

// Theft is a robbery and the way that the money, or a marked part of it, took to an exchange.
type Theft struct {
	Victim   uint32 `json:"victim"`
	Thief    uint32 `json:"thief"`
	Exchange uint32 `json:"exchange"`
	// Mixer is the first payout of the chain that the route crosses, or "".
	Mixer string `json:"mixer,omitempty"`
	// Route starts with the stolen output. Each leg spends the one before, except a MixerPayout.
	Route []Leg `json:"route"`
}

// Leg is one output on a theft's route.
type Leg struct {
	Step    string `json:"step"`
	Txid    string `json:"txid"`
	Vout    uint32 `json:"vout"`
	Address string `json:"address"`
	Value   int64  `json:"value_sat"`
}

// The steps of a route.
const (
	Stolen          = "stolen"
	Hop             = "hop"
	MixerDeposit    = "mixer_deposit"
	MixerPayout     = "mixer_payout"
	ExchangeDeposit = "exchange_deposit"
)
