package cli

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func (a *app) models() *cobra.Command {
	var plots, out string
	show := &cobra.Command{
		Use: "show NAME", Short: "Show how a model was made, and how it tested", Args: cobra.ExactArgs(1), Example: "  assay models show gbt@2 --plots plots",
		RunE: a.calling(embedded.Read, func(c call) error { return a.printModel(c, c.args[0], plots) }),
	}
	show.Flags().StringVar(&plots, "plots", "", "draw its curves into this `folder`, as SVG and PNG")
	export := &cobra.Command{
		Use: "export NAME --out FILE", Short: "Write a model's weights as safetensors", Args: cobra.ExactArgs(1), Example: "  assay models export gcn --out gcn.safetensors",
		RunE: a.calling(embedded.Read, func(c call) error { return exportWeights(c, out) }),
	}
	export.Flags().StringVar(&out, "out", "", "the `file` to write")
	required(export, "out")
	return group("models", "List, show, compare, export and remove models", "  assay models list", show, export,
		&cobra.Command{
			Use: "list", Short: "List every version of every model", Example: "  assay models list --json", Args: cobra.NoArgs,
			RunE: a.calling(embedded.Read, func(c call) error { return a.listModels(c.ListModels(c.ctx, &assayv1.ListModelsRequest{})) }),
		},
		&cobra.Command{
			Use: "compare NAME OTHER", Short: "Test whether one model errs less than another", Example: "  assay models compare gbt gcn", Args: cobra.ExactArgs(2),
			RunE: a.calling(embedded.Read, func(c call) error {
				comparison, err := c.CompareModels(c.ctx, &assayv1.CompareModelsRequest{A: c.args[0], B: c.args[1]})
				if err != nil {
					return err
				}
				return printer(a, showComparison)(comparison)
			}),
		},
		&cobra.Command{
			Use: "remove NAME[@VERSION]", Short: "Delete one version of a model, or all", Example: "  assay models remove gbt@1", Args: cobra.ExactArgs(1),
			RunE: a.calling(embedded.Read, func(c call) error {
				return a.listModels(c.RemoveModel(c.ctx, &assayv1.ModelRequest{Model: c.args[0]}))
			}),
		})
}

func (a *app) listModels(list *assayv1.ListModelsResponse, err error) error {
	if err != nil {
		return err
	}
	return table(a, list.GetModels(), "MODEL\tKIND\tTASK\tDATA\tF1\tMACRO F1\tTRAINED", func(w io.Writer, m *assayv1.Model) {
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", summary.ModelName(m), m.GetKind(), m.GetTask(), m.GetData().GetSource(),
			summary.Figure(m.GetMetrics().IllicitF1), summary.Figure(m.GetMetrics().MacroF1), words.When(m.GetCreated()))
	})
}

func exportWeights(c call, path string) error {
	m, err := c.GetModel(c.ctx, &assayv1.ModelRequest{Model: c.args[0]})
	var file []byte
	for size := int64(1); err == nil && int64(len(file)) < size; {
		var piece *assayv1.Weights
		piece, err = c.GetWeights(c.ctx, &assayv1.GetWeightsRequest{Model: summary.ModelName(m), Offset: int64(len(file))})
		file, size = append(file, piece.GetData()...), piece.GetSize()
	}
	if err != nil {
		return err
	}
	if fmt.Sprintf("%x", sha256.Sum256(file)) != m.GetWeightsSha256() {
		return errors.New("the stored weights do not have the model's checksum")
	}
	return os.WriteFile(path, file, 0o644)
}
