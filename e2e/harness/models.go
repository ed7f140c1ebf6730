package harness

// Model is what train and models show print.
type Model struct {
	Name, Kind, Tested string
	Importance         []struct{ Name string }
	Version            int
	Metrics            Metrics
	SecondsPerEpoch    float64 `json:"seconds_per_epoch"`
	Weights            string  `json:"weights_sha256"`
	Notes, Features    []string
	Settings           map[string]any
	Trials             []Trial
	Data               struct {
		Digest    string
		TrainRows int `json:"train_rows"`
		TestRows  int `json:"test_rows"`
	}
	Scoring *struct{ Transactions, Flagged, Kept int64 }
}

// Trial is a point of a grid search.
type Trial struct {
	F1       float64
	Settings map[string]string
}

// Metrics is part of a Model.
type Metrics struct {
	IllicitF1         float64 `json:"illicit_f1"`
	MacroF1           float64 `json:"macro_f1"`
	ROCAUC            float64 `json:"roc_auc"`
	PRAUC             float64 `json:"pr_auc"`
	Precision, Recall float64
	Accuracy          float64
}

// Comparison is what models compare prints.
type Comparison struct {
	Rows    int
	A       Metrics `json:"metrics_a"`
	B       Metrics `json:"metrics_b"`
	McNemar struct {
		OnlyA int     `json:"only_a_right"`
		OnlyB int     `json:"only_b_right"`
		P     float64 `json:"p_value"`
	}
}

// Prediction is a line of predict.
type Prediction struct {
	ID, Class string
	Score     float64
}

// Train runs a training that must succeed.
func (a *Assay) Train(args ...string) Model {
	a.TB.Helper()
	return One[Model](a, append([]string{"train"}, args...)...)
}

// Explanation is what explain prints.
type Explanation struct {
	ID, Model, Digest   string
	Prediction, Seconds float64
	Stored              bool
	Account             []string
	Features, Edges     Attribution
}

// Attribution is a part of an Explanation.
type Attribution struct {
	Method string
	Base   float64
	Values []struct {
		Name, From, To string
		Value          float64
	}
	Error        float64  `json:"sampling_error"`
	FidelityPlus *float64 `json:"fidelity_plus"`
}

// Sum is the base plus the values.
func (a Attribution) Sum() float64 {
	for _, v := range a.Values {
		a.Base += v.Value
	}
	return a.Base
}
