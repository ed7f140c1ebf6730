package study

import (
	"github.com/assay-btc/assay/internal/chart"
	"github.com/assay-btc/assay/internal/tabular"
)

// CSV stores tables, each under its name.
func (w *Work) CSV(tables ...tabular.Table) error {
	for _, t := range tables {
		if err := w.File(t.Name+".csv", t.AppendCSV(t.AppendHeader(nil))); err != nil {
			return err
		}
	}
	return nil
}

// Draw stores figures, each in every format.
func (w *Work) Draw(figures ...chart.Figure) error {
	for _, f := range figures {
		for _, format := range chart.Formats {
			image, err := f.Render(format)
			if err == nil {
				err = w.File(f.Name+"."+format, image)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
