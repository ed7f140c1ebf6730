package network

import (
	"math/rand/v2"
	"testing"

	"github.com/btcsuite/btcd/blockchain"
	"github.com/btcsuite/btcd/chainhash/v2"
	"github.com/stretchr/testify/require"
)

func TestWorkAgreesWithBtcd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	proved := 0
	for range 20000 {
		bits := random.Uint32N(36)<<24 | random.Uint32N(1<<24)>>random.UintN(24)
		var hash chainhash.Hash
		for i := range random.IntN(len(hash) + 1) {
			hash[i] = byte(random.Uint32())
		}
		params := known[random.IntN(len(known))]
		target := blockchain.CompactToBig(bits)
		want := target.Sign() > 0 && target.Cmp(params.PowLimit) <= 0 && blockchain.HashToBig(&hash).Cmp(target) <= 0
		require.Equal(t, want, Proves(params, &hash, bits), "bits %08x", bits)
		if want {
			proved++
			require.Zero(t, blockchain.CalcWork(bits).Cmp(Work(bits)), "bits %08x", bits)
		}
	}
	require.Greater(t, proved, 1000)
}

func TestByWork(t *testing.T) {
	for name, want := range map[string][]string{
		"mainnet": {"mainnet"}, "testnet3": {"testnet3"}, "testnet4": {"testnet3", "testnet4", "signet"},
		"signet": {"signet"}, "regtest": {"regtest"},
	} {
		params, err := Params(name)
		require.NoError(t, err)
		genesis := params.GenesisBlock.Header
		var names []string
		for _, found := range ByWork(params.GenesisHash, genesis.Bits, uint32(genesis.Timestamp.Unix())) {
			names = append(names, found.Name)
		}
		require.Equal(t, want, names)
	}
	require.Empty(t, ByWork(&chainhash.Hash{31: 0xff}, 0x207fffff, 0))
}
