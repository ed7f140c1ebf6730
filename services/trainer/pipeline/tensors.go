package pipeline

import (
	"fmt"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/nn/nets"
	"github.com/assay-btc/assay/services/trainer/prepare"
	"github.com/assay-btc/assay/services/trainer/weights"
)

// Tensors is the whole model. The classifier's are under "model".
func (m *Model) Tensors() weights.Tensors {
	t := weights.Tensors{}
	t.Add("model", m.Classifier.Tensors())
	t["background"] = weights.Floats(m.Background.Data, m.Background.Rows, m.Background.Cols)
	if m.Scale != nil {
		t.Add("scale", m.Scale.Tensors())
	}
	if c := m.Calibration; c != nil {
		t["calibration"] = weights.Floats([]float32{c.Slope, c.Shift}, 2)
	}
	for level, f := range map[string]*Front{"embedder": m.Embedder, "encoder": m.Encoder} {
		if f != nil {
			t.Add(level+".model", f.Net.Tensors())
			t.Add(level+".scale", f.Scale.Tensors())
		}
	}
	return t
}

// Load undoes Tensors. The learner's settings play no part in scoring.
func Load(req *assayv1.TrainRequest, t weights.Tensors) (m *Model, err error) {
	k, ok := kinds[req.GetKind()]
	if !ok {
		return nil, fmt.Errorf("this Assay does not know models of kind %q; upgrade Assay", req.GetKind())
	}
	r := &Recipe{TrainRequest: req, kind: k}
	m = &Model{Recipe: r}
	if b := t["background"]; len(b.Shape) == 2 {
		m.Background = dataset.Matrix{Rows: b.Shape[0], Cols: b.Shape[1], Data: b.F32}
	}
	if c := t["calibration"].F32; len(c) == 2 {
		m.Calibration = &Calibration{c[0], c[1]}
	}
	m.Classifier, err = r.kind.load(r.GetKind(), t.Part("model"))
	if scale := t.Part("scale"); err == nil && len(scale) > 0 {
		m.Scale, err = prepare.Load(scale)
	}
	if err == nil && r.GetEmbed() != "" {
		m.Embedder, err = loadFront(r.GetEmbed(), t.Part("embedder"))
	}
	if err == nil && r.GetAutoencoder() {
		m.Encoder, err = loadFront(autoencoder, t.Part("encoder"))
	}
	return m, err
}

func loadFront(kind string, t weights.Tensors) (f *Front, err error) {
	f = new(Front)
	if f.Scale, err = prepare.Load(t.Part("scale")); err == nil {
		f.Net, err = nets.Load(kind, t.Part("model"))
	}
	return f, err
}
