package block

import "errors"

// Every error of Decode wraps one of these.
var (
	ErrTruncated = errors.New("a count or length runs past the end of the block")
	ErrEncoding  = errors.New("malformed encoding")
	ErrTrailing  = errors.New("bytes follow the last transaction")
	ErrWeight    = errors.New("block weight is above 4,000,000")
	ErrEmpty     = errors.New("empty list")
	ErrCoinbase  = errors.New("the first transaction, and no other, must be a coinbase")
	ErrValue     = errors.New("value is outside 0 to 21 million BTC")
	ErrMerkle    = errors.New("transactions do not match the header's merkle root")
	ErrMutated   = errors.New("transactions are repeated in a way that keeps the merkle root")
)
