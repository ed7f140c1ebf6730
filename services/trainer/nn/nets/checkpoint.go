package nets

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/assay-btc/assay/services/trainer/weights"
)

// A checkpoint is a safetensors file of the model, Adam's moments and "run":
// this number, a checksum of the recipe, and the epochs and steps done. Every
// random choice follows from the seed and the step, so there is no other state.
const checkpointFormat = 1

// recipe leaves out the number of epochs, which does not change the earlier ones.
func (t *training) recipe() int32 {
	s := t.s
	return int32(crc32.ChecksumIEEE(fmt.Appendln(nil, t.kind, t.run.Seed, s.LearningRate, s.Hidden, s.Dropout, s.WeightDecay, s.Batch)))
}

func (t *training) checkpoint() []byte {
	all := weights.Tensors{"run": weights.Ints([]int32{checkpointFormat, t.recipe(), int32(t.epochs), int32(t.adam.Steps)})}
	all.Add("model", t.model.weights)
	all.Add("first", t.adam.First)
	all.Add("second", t.adam.Second)
	return all.Encode(nil)
}

func (t *training) resume(checkpoint []byte) error {
	all, err := weights.Decode(checkpoint)
	if err != nil {
		return err
	}
	run := all["run"].I32
	if len(run) != 4 || run[0] != checkpointFormat {
		return errors.New("its format is unknown")
	}
	if run[1] != t.recipe() || run[2] < 0 || int(run[2]) > t.s.Epochs {
		return errors.New("it comes from a run of another kind, seed or settings")
	}
	m, err := Load(t.kind, all.Part("model"))
	if err != nil {
		return err
	}
	t.adopt(m)
	t.epochs, t.adam.Steps, t.adam.First, t.adam.Second = int(run[2]), int(run[3]), all.Part("first"), all.Part("second")
	for name, w := range m.weights {
		if len(t.adam.First[name].F32) != len(w.F32) || len(t.adam.Second[name].F32) != len(w.F32) {
			return fmt.Errorf("it lacks the moments of %s", name)
		}
	}
	return nil
}
