package cli

import (
	"io"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyMeasures() *cobra.Command {
	return a.studying(&cobra.Command{Use: "measures", Hidden: true, Args: cobra.NoArgs}, new(assayv1.StudyRequest), nil)
}

func showMeasureStudy(io.Writer, *assayv1.MeasureStudy) {}
