package forge

// Coin is an output as the transaction that spends it needs to know it.
type Coin struct {
	Value    int64
	Tx       uint32 // the transaction's number in the chain; the genesis coinbase is 0
	Height   uint32
	Address  Address
	Vout     uint16
	Coinbase bool
}

// Input spends a coin.
type Input struct {
	Coin
	// Offer signs SINGLE|ANYONECANPAY rather than ALL, as a seller does.
	Offer bool
}

// Output is a payment to an address.
type Output struct {
	Value   int64
	Address Address
}

// Tx is a planned transaction. Its inputs and outputs are the next ones in its block's lists.
type Tx struct {
	Inputs, Outputs             int
	Version, LockTime, Sequence uint32
	// Envelope is the number of data bytes that the first input reveals in a
	// taproot script. It is 0 unless that input is P2TR.
	Envelope int
}

// Block is the plan of a block, and the buffers in which it becomes bytes.
type Block struct {
	Height, Time  uint32
	First         uint32 // the number of its coinbase; Txs take the numbers that follow
	Entropy       uint64 // seeds its signatures and extra nonce
	NearTip       bool   // fewer than two blocks may follow, so it is stored in turn and has no rival
	Miner         Address
	Tag           string
	Subsidy, Fees int64
	Txs           []Tx
	Inputs        []Input
	Outputs       []Output

	body, undo []byte
	ends       []txEnd
}

// txEnd says where a transaction stops in its block's body and undo data.
type txEnd struct {
	body, undo int
	witness    bool
}

// CoinbaseOutputs is the number of outputs of every coinbase after the genesis
// block: the reward, then the witness commitment.
const CoinbaseOutputs = 2

// TxWeight is at least the weight of a transaction without its inputs and outputs.
const TxWeight = 4*14 + 2

var inputWeight = [kinds]int{
	P2PKH: 4 * 149, HashOfP2PK: 4 * 149, P2SHWitness: 4*64 + 108, P2SHMultisig: 4 * 298,
	P2WPKH: 4*41 + 108, P2WSH: 4*41 + 254, P2TR: 4*41 + 67,
	P2PK: 4 * 115, P2PKUncompressed: 4 * 115, Multisig: 4 * 116,
	Anchor: 4 * 42, FutureWitness: 4 * 42, NonStandard: 4 * 44,
}

var scriptSize = [kinds]int{
	P2PKH: 25, HashOfP2PK: 25, P2SHWitness: 23, P2SHMultisig: 23, P2WPKH: 22, P2WSH: 34, P2TR: 34,
	P2PK: 35, P2PKUncompressed: 67, Multisig: 71, Anchor: 4, FutureWitness: 34, NonStandard: 23, OpReturn: 82,
}

// InputWeight is at least the weight of an input that spends this kind.
func (k Kind) InputWeight() int { return inputWeight[k] }

// OutputWeight is at least the weight of an output of this kind.
func (k Kind) OutputWeight() int { return 4 * (9 + scriptSize[k]) }

// EnvelopeWeight is at least the weight that an envelope of n bytes adds.
func EnvelopeWeight(n int) int { return n + n/100 + 100 }
