package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/summary"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer"
)

const outUsage = "write the tables and figures into this `folder`"

func (a *app) study() *cobra.Command {
	var out string
	show := &cobra.Command{
		Use: "show ID", Short: "Show a stored study", Args: cobra.ExactArgs(1), Example: "  assay study show study-3f9a1c0b7e52 --out results",
		RunE: a.calling(embedded.Read, func(c call) error { return a.printStudy(c, c.args[0], out) }),
	}
	show.Flags().StringVar(&out, "out", "", outUsage)
	return group("study", "Study the graph: its measures, outliers, nonces and sub-networks", "  assay study outliers --out results",
		a.studyMeasures(), a.studyOutliers(), a.studyNonces(), a.studyNetwork(), a.studyFeatures(), show,
		&cobra.Command{
			Use: "list", Short: "List the stored studies, newest first", Args: cobra.NoArgs, Example: "  assay study list",
			RunE: a.calling(embedded.Read, func(c call) error {
				list, err := c.ListStudies(c.ctx, &assayv1.ListStudiesRequest{})
				if err != nil {
					return err
				}
				return table(a, list.GetStudies(), "STUDY\tKIND\tMADE", func(w io.Writer, s *assayv1.Study) {
					fmt.Fprintf(w, "%s\t%s\t%s\n", s.GetId(), s.GetRequest().GetKind(), words.When(s.GetCreated()))
				})
			}),
		},
		&cobra.Command{
			Use: "remove ID...", Short: "Delete stored studies", Args: cobra.MinimumNArgs(1), Example: "  assay study remove study-3f9a1c0b7e52",
			RunE: a.calling(embedded.Read, func(c call) error {
				return each(a, c.args, func(id string) (*assayv1.Study, error) { return c.RemoveStudy(c.ctx, &assayv1.StudyName{Id: id}) },
					func(w io.Writer, s *assayv1.Study) { fmt.Fprintln(w, "Removed", s.GetId()) })
			}),
		})
}

// studying makes a command run the study of its name. Complete, which may be
// nil, puts the command's own arguments and flags into the request.
func (a *app) studying(cmd *cobra.Command, req *assayv1.StudyRequest, complete func(call) error) *cobra.Command {
	var from, to int64
	var out string
	cmd.RunE = a.submitting(func(c call) error {
		req.Kind, req.From = cmd.Name(), given(c, "from", from)
		req.To = given(c, "to", to)
		if req.Settings == nil {
			req.Settings = map[string]string{}
		}
		if complete != nil {
			if err := complete(c); err != nil {
				return err
			}
		}
		if _, _, err := trainer.PlanStudy(req); err != nil {
			return usageError{err}
		}
		job, err := c.SubmitStudy(c.ctx, req)
		if job, err = a.await(c, job, err); job == nil {
			return err
		}
		return a.printStudy(c, job.GetId(), out)
	})
	flags := cmd.Flags()
	flags.Int64Var(&from, "from", 0, "the first `height`")
	flags.Int64Var(&to, "to", 0, "the last `height`")
	flags.Uint64Var(&req.Seed, "seed", 1, "the same seed gives the same result")
	flags.StringToStringVar(&req.Settings, "set", nil, "change a `setting=value`")
	flags.StringVar(&out, "out", "", outUsage)
	fromEnvironment(cmd, "set", "ASSAY_STUDY_SET") // ASSAY_SET is for scans
	return detachable(cmd)
}

// printStudy prints the result alone; `study list` has what it was made from.
func (a *app) printStudy(c call, id, out string) error {
	s, err := c.GetStudy(c.ctx, &assayv1.StudyName{Id: id})
	if err != nil {
		return err
	}
	switch r := s.GetResult().(type) {
	case *assayv1.Study_Features:
		err = printResult(a, s, r.Features)
	case *assayv1.Study_Measures:
		err = printResult(a, s, r.Measures)
	case *assayv1.Study_Network:
		err = printResult(a, s, r.Network)
	case *assayv1.Study_Nonces:
		err = printResult(a, s, r.Nonces)
	case *assayv1.Study_Outliers:
		err = printResult(a, s, r.Outliers)
	}
	if err = errors.Join(err, a.out.Flush()); err != nil {
		return err
	}
	for _, note := range s.GetNotes() {
		fmt.Fprintln(a.stderr, "Note:", words.Plain(note))
	}
	if out == "" {
		fmt.Fprintf(a.stderr, "For its tables and figures: %s\n", a.command("study show "+s.GetId()+" --out DIR"))
		return nil
	}
	if err := saveStudy(c, s, out); err != nil {
		return err
	}
	a.remark("Wrote %s in %s.", words.Counted(len(s.GetFiles()), "file"), words.Plain(out))
	return nil
}

func printResult[M proto.Message](a *app, s *assayv1.Study, result M) error {
	return printer(a, func(w io.Writer, _ M) {
		showParts(w, summary.Study(s)...)
		showOutliers(w, s.GetOutliers())
	})(result)
}
