package cli

import (
	"io"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyOutliers() *cobra.Command {
	return a.studying(&cobra.Command{Use: "outliers", Hidden: true, Args: cobra.NoArgs}, new(assayv1.StudyRequest), nil)
}

func showOutlierStudy(io.Writer, *assayv1.OutlierStudy) {}
