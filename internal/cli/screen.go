package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/assay-btc/assay/internal/embedded"
	"github.com/assay-btc/assay/internal/progress"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/detector/screen"
	"github.com/assay-btc/assay/services/gateway"
)

// screenRequest is how many subjects go in one call.
const screenRequest = 20_000

func (a *app) screen() *cobra.Command {
	req := new(assayv1.ScreenRequest)
	var file string
	cmd := &cobra.Command{
		Use: "screen ADDRESS...|TXID[:VOUT]|--file FILE", Short: "Give addresses and deposits their exposure and a risk score",
		Long: "Give each address or deposit its exposure by category, and a risk from 0 to 100 with the reasons.\n" +
			"Only the verdict clear means that nothing was found in a whole and current history.",
		Example: "  assay screen 12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S\n  assay screen --file customers.csv --csv > risks.csv",
	}
	flags := cmd.Flags()
	flags.StringVar(&file, "file", "", "a `file` with a list or table of addresses or deposits; - for standard input")
	flags.Int32Var(&req.Hops, "hops", 3, "how far exposure is followed")
	addPeriod(flags, &req.Since, &req.Until)
	priceFile := addPrices(flags)
	flags.StringToStringVar(&req.Settings, "set", nil, "change a `setting=value`, such as weights.scam=0.5")
	cmd.RunE = a.calling(embedded.Read, func(c call) (err error) {
		req.Subjects = []string{""}
		if _, err := gateway.CheckScreen(req); err != nil || req.Validate() != nil || req.GetHops() == 0 {
			return usageError{cmp.Or(err, req.Validate(), errors.New("--hops must be at least 1"))}
		}
		subjects := c.args
		if file != "" {
			listed, err := a.readSubjects(file, "screened")
			if subjects = append(subjects, listed...); err != nil {
				return err
			}
		} else if len(subjects) == 0 {
			return usageError{errors.New("name addresses or deposits, or a --file of them")}
		}
		if req.Prices, err = readPrices(*priceFile); err != nil {
			return err
		}
		return a.screenAll(c, req, subjects)
	})
	return cmd
}

func (a *app) screenAll(c call, req *assayv1.ScreenRequest, subjects []string) error {
	display := progress.New(a.stderr)
	defer display.Close()
	var show func(*assayv1.Screening) error
	verdicts := map[string]int64{}
	for done := 0; done < len(subjects); done += screenRequest {
		if len(subjects) > screenRequest {
			display.Update("screen", int64(done), int64(len(subjects)), "subjects")
		}
		req.Subjects = subjects[done:min(done+screenRequest, len(subjects))]
		answer, err := c.Screen(c.ctx, req)
		if err != nil {
			return err
		}
		if show == nil {
			show = printer(a, showScreening)
		}
		for _, result := range answer.GetResults() {
			verdicts[result.GetVerdict()]++
			if err := show(result); err != nil {
				return err
			}
		}
	}
	if err := a.out.Flush(); err != nil || len(subjects) == 1 {
		return err
	}
	display.Note(fmt.Sprintf("Screened %s: %s flagged, %s inconclusive, %s clear.",
		words.Count(int64(len(subjects))), words.Count(verdicts[screen.Flagged]), words.Count(verdicts[screen.Inconclusive]), words.Count(verdicts[screen.Clear])))
	return nil
}

func showScreening(w io.Writer, s *assayv1.Screening) {
	risk := "unknown"
	if s.Risk != nil {
		risk = fmt.Sprint(s.GetRisk(), " of 100")
	}
	fmt.Fprintf(w, "%s\n  Verdict: %s; risk %s\n", words.Plain(s.GetSubject()), s.GetVerdict(), risk)
	for _, reason := range s.GetReasons() {
		fmt.Fprintf(w, "  - %s\n", words.Plain(reason))
	}
	for _, e := range s.GetExposure() {
		fmt.Fprintf(w, "  %s\t%s\thop %d\t%s%s\t%s\t%s\n",
			e.GetDirection(), e.GetCategory(), e.GetHops(), words.BTC(e.GetValueSat()), worth(e.ValueFiat), words.Percent(e.GetShare()), words.Plain(e.GetLabel()))
	}
	fmt.Fprintln(w)
}
