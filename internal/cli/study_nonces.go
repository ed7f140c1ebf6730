package cli

import (
	"io"

	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) studyNonces() *cobra.Command {
	return a.studying(&cobra.Command{Use: "nonces", Hidden: true, Args: cobra.NoArgs}, new(assayv1.StudyRequest), nil)
}

func showNonceStudy(io.Writer, *assayv1.NonceStudy) {}
