package tabular

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"
)

func TestAFrameDecodesToItsParts(t *testing.T) {
	t.Parallel()
	random, s := rand.New(rand.NewPCG(1, 2)), new(huff0.Scratch)
	decoder, err := zstd.NewReader(nil)
	require.NoError(t, err)
	defer decoder.Close()
	for _, size := range []int{0, 1, minCoded - 1, minCoded, maxBlock, maxBlock + 1, 2*maxBlock + minCoded} {
		for _, letters := range []int{1, 2, 16, 58, 240, 256} {
			text := make([]byte, size)
			for i := range text {
				text[i] = byte(random.IntN(letters))
			}
			for _, cut := range []int{0, random.IntN(size + 1)} {
				frame := appendFrame(nil, s, text[:cut], text[cut:])
				got, err := decoder.DecodeAll(frame, nil)
				require.NoError(t, err)
				require.True(t, bytes.Equal(text, got), "%d bytes of %d letters", size, letters)
				if letters == 16 && size >= maxBlock {
					require.Less(t, len(frame), size*52/100)
				}
			}
		}
	}
}
