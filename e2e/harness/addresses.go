package harness

// AddressModel is what training prints for a model of addresses.
type AddressModel struct {
	Model
	Classes    []string
	Evaluation struct{ Baseline Metrics }
	Answers    struct {
		Accuracy               float64
		UnknownShare           float64 `json:"unknown_share"`
		CalibrationError       float64 `json:"calibration_error"`
		ClassesTested          int     `json:"classes_tested"`
		UnlabelledUnknownShare float64 `json:"unlabelled_unknown_share"`
	}
}
