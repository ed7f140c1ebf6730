package script

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/btcsuite/btcd/txscript/v2"
	"github.com/stretchr/testify/require"
)

func TestCutOpAgreesWithBtcd(t *testing.T) {
	const alphabet = "\x00\x00\x00\x01\x02\x4b\x4c\x4d\x4e\x4f\xac\xff"
	rng := rand.New(rand.NewPCG(7, 8))
	for range 20_000 {
		s := make([]byte, rng.IntN(12))
		for i := range s {
			s[i] = alphabet[rng.IntN(len(alphabet))]
		}
		want := txscript.MakeScriptTokenizer(0, s)
		op, data, rest, ok := CutOp(s)
		require.Equal(t, want.Next(), ok, "%x", s)
		if ok {
			require.True(t, op == want.Opcode() && bytes.Equal(data, want.Data()) && bytes.Equal(rest, s[want.ByteIndex():]), "%x", s)
		}
	}
}
