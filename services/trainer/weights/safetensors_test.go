package weights

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTensorsComeBackAndACutFileIsRefused(t *testing.T) {
	all := Tensors{}
	part := Tensors{"weight": Floats([]float32{1, -2.5, 3, 4, 5, 6}, 2, 3), "shape": Ints([]int32{7, -1}), "none": Ints(nil)}
	all.Add("layer", part)
	file := all.Encode(map[string]string{"kind": "test"})
	back, err := Decode(file)
	require.NoError(t, err)
	require.Equal(t, part, back.Part("layer"))
	_, err = back.Floats("layer.weight", 5)
	require.Error(t, err)
	for n := range file {
		_, err := Decode(file[:n])
		require.Error(t, err)
	}
}
