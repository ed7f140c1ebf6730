package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study/measures"
)

func (a *app) studyMeasures() *cobra.Command {
	var of string
	req := new(assayv1.StudyRequest)
	cmd := &cobra.Command{
		Use: "measures [START]...", Short: "Take PageRank, cores, triangles, communities and other measures of every node",
		Long: "Take PageRank, components, cores, triangles, colours and communities of every node.\n" +
			"With starts, which are addresses or txids, also take the shortest paths from them.\n" +
			"The settings are top, table and memory_mib.",
		Example: "  assay study measures --of addresses --out results",
	}
	cmd.Flags().StringVar(&of, "of", string(measures.Defaults().Of), "the `nodes`: addresses, entities or transactions")
	return a.studying(cmd, req, func(c call) error {
		if req.Starts = c.args; c.flags.Changed("of") || req.GetSettings()["of"] == "" {
			req.Settings["of"] = strings.ToLower(of)
		}
		return nil
	})
}

func showMeasureStudy(out io.Writer, s *assayv1.MeasureStudy) {
	fmt.Fprintf(out, "The %s of blocks %d to %d\n", words.Plain(s.GetOf()), s.GetFrom(), s.GetTo())
	w := columns(out)
	fmt.Fprintf(w, "  nodes\t%s", words.Count(s.GetNodes()))
	if s.GetJunctions() > 0 {
		fmt.Fprintf(w, ", and %s for large transactions", words.Counted(s.GetJunctions(), "junction"))
	}
	fmt.Fprintf(w, "\n  edges\t%s\n", words.Count(s.GetEdges()))
	fmt.Fprintf(w, "  components\t%s, the largest of %s\n", words.Count(s.GetComponents()), words.Counted(s.GetLargestComponent(), "node"))
	fmt.Fprintf(w, "  top core\t%d, of %s\n", s.GetTopCore(), words.Counted(s.GetTopCoreNodes(), "node"))
	fmt.Fprintf(w, "  triangles\t%s\n  colours\t%s\n", words.Count(s.GetTriangles()), words.Count(s.GetColours()))
	fmt.Fprintf(w, "  communities\t%s, the largest of %s; modularity %.3f\n", words.Count(s.GetCommunities()), words.Counted(s.GetLargestCommunity(), "node"), s.GetModularity())
	reach := func(name string, r *assayv1.MeasuredReach) {
		if r != nil {
			fmt.Fprintf(w, "  %s\t%s, within %s\n", name, words.Counted(r.GetNodes(), "node"), words.Counted(r.GetFarthest(), "step"))
		}
	}
	reach("from the starts", s.GetDistance())
	reach("downstream", s.GetDownstream())
	if len(s.GetTop()) > 0 {
		fmt.Fprint(w, "\nNODE\tPAGERANK\tIN\tOUT\tCORE\tTRIANGLES\tCOMMUNITY\n")
	}
	for _, n := range s.GetTop() {
		fmt.Fprintf(w, "%s\t%.3g\t%s\t%s\t%d\t%s\t%d\n", words.Plain(n.GetId()), n.GetPagerank(), words.Count(n.GetInDegree()), words.Count(n.GetOutDegree()), n.GetCore(), words.Count(n.GetTriangles()), n.GetCommunity())
	}
	w.Flush()
}
