package study

import (
	"io"

	"github.com/assay-btc/assay/internal/tabular"
)

// CSV stores tables, each under its name.
func (w *Work) CSV(tables ...tabular.Table) error {
	for _, t := range tables {
		err := w.File(t.Name+".csv", func(to io.Writer) error {
			_, err := to.Write(t.AppendCSV(t.AppendHeader(nil)))
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
