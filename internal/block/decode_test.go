package block

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/btcsuite/btcd/wire/v2"
	"github.com/stretchr/testify/require"
)

func TestRandomBlocksAgreeWithBtcd(t *testing.T) {
	var b Block
	for seed := range uint64(300) {
		raw := serialize(t, randomTxs(seed)...)
		require.NoError(t, b.Decode(raw), "seed %d", seed)
		requireAgreesWithBtcd(t, &b)
	}
}

// Damage that the merkle root does not cover must still be read as btcd reads it.
func TestDamagedBlocksAreRefusedOrAgreeWithBtcd(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	raw := serialize(t, coinbaseTx(), spend(1), spend(2, []byte{1, 2, 3}, nil), spend(3, make([]byte, 253)))
	var b Block
	for size := range raw {
		require.ErrorIs(t, b.Decode(raw[:size:size]), ErrTruncated, "cut at %d", size)
	}
	for at := range raw {
		for _, value := range []byte{0, 1, 0xfd, 0xfe, 0xff, byte(rng.Uint32())} {
			damaged := slices.Clone(raw)
			damaged[at] = value
			if b.Decode(damaged) == nil {
				requireAgreesWithBtcd(t, &b)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	const inputCount = headerSize + 1 + 4
	good := serialize(t, coinbaseTx(), spend(1))
	splice := func(raw []byte, at, drop int, with ...byte) []byte {
		return slices.Concat(raw[:at], with, raw[at+drop:])
	}
	paying := func(values ...int64) []byte {
		tx := spend(1)
		tx.TxOut = nil
		for _, value := range values {
			tx.AddTxOut(wire.NewTxOut(value, nil))
		}
		return serialize(t, coinbaseTx(), tx)
	}
	nullInput, twoInputs := spend(1), coinbaseTx()
	nullInput.AddTxIn(coinbaseTx().TxIn[0])
	twoInputs.AddTxIn(coinbaseTx().TxIn[0])
	huge := bytes.Repeat([]byte{0xff}, 9)

	for name, c := range map[string]struct {
		raw  []byte
		want error
	}{
		"no transactions":     {serialize(t), ErrEmpty},
		"no inputs":           {serialize(t, coinbaseTx(), wire.NewMsgTx(1)), ErrEmpty},
		"no outputs":          {paying(), ErrEmpty},
		"trailing byte":       {splice(good, len(good), 0, 0), ErrTrailing},
		"huge tx count":       {splice(good, headerSize, 1, huge...), ErrTruncated},
		"huge input count":    {splice(good, inputCount, 1, huge...), ErrTruncated},
		"long count":          {splice(good, headerSize, 1, 0xfd, 2, 0), ErrEncoding},
		"unknown flag":        {splice(good, inputCount, 0, 0, 2), ErrEncoding},
		"empty witnesses":     {splice(splice(serialize(t, coinbaseTx()), inputCount, 0, 0, 1), headerSize+1+2+coinbaseTx().SerializeSize()-4, 0, 0), ErrEncoding},
		"no coinbase":         {serialize(t, spend(1)), ErrCoinbase},
		"two coinbases":       {serialize(t, coinbaseTx(), coinbaseTx()), ErrCoinbase},
		"two coinbase inputs": {serialize(t, twoInputs), ErrCoinbase},
		"null outpoint":       {serialize(t, coinbaseTx(), nullInput), ErrCoinbase},
		"negative value":      {paying(5, -1), ErrValue},
		"large value":         {paying(maxMoney + 1), ErrValue},
		"large sum":           {paying(maxMoney, 1), ErrValue},
		"overflowing sum":     {paying(1, math.MaxInt64, math.MaxInt64, 1), ErrValue},
		"changed lock time":   {splice(good, len(good)-1, 1, 7), ErrMerkle},
		"repeated tx":         {serialize(t, coinbaseTx(), spend(1), spend(2), spend(2)), ErrMutated},
		"repeated pair":       {serialize(t, coinbaseTx(), spend(1), spend(2), spend(3), spend(4), spend(5), spend(4), spend(5)), ErrMutated},
		"too many bytes":      {make([]byte, maxWeight+1), ErrWeight},
	} {
		t.Run(name, func(t *testing.T) {
			var b Block
			require.ErrorIs(t, b.Decode(c.raw), c.want)
			require.Zero(t, len(b.Txs)+len(b.Inputs)+len(b.Outputs)+b.Weight)
			require.NoError(t, b.Decode(good))
			requireAgreesWithBtcd(t, &b)
		})
	}
	require.NoError(t, new(Block).Decode(paying(maxMoney-1, 1, 0)))
}

func TestWeightLimitIsExact(t *testing.T) {
	withWitness := func(size int) []byte { return serialize(t, coinbaseTx(), spend(1, make([]byte, size))) }
	var b Block
	require.NoError(t, b.Decode(withWitness(1<<16)))
	size := 1<<16 + maxWeight - b.Weight
	require.NoError(t, b.Decode(withWitness(size)))
	require.Equal(t, maxWeight, b.Weight)
	require.ErrorIs(t, b.Decode(withWitness(size+1)), ErrWeight)
}

func TestReuseAllocatesNothing(t *testing.T) {
	var b Block
	raw := serialize(t, randomTxs(1)...)
	var err error
	require.Zero(t, testing.AllocsPerRun(5, func() { err = b.Decode(raw) }))
	require.NoError(t, err)
}

func FuzzDecode(f *testing.F) {
	f.Add(serialize(f, coinbaseTx()))
	f.Add(serialize(f, coinbaseTx(), spend(1), spend(2, der(1), publicKey), spend(3, schnorr(0x83), tapscript, control, annex)))
	f.Fuzz(func(t *testing.T, raw []byte) {
		CoinbaseHeight(raw)
		// A fuzzer cannot hit a merkle root, so the check on it is left out.
		var b Block
		if b.reset(raw); b.decodeTxs() == nil {
			requireAgreesWithBtcd(t, &b)
		} else {
			require.Error(t, b.Decode(raw))
		}
	})
}
