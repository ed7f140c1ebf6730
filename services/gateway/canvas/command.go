package canvas

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Command spells the trace of a strand that has its flows. If the drawing stopped
// where a trace would go on, it names the transactions to cross. Since may be later than the limits'.
func Command(s *assayv1.Strand, l *assayv1.TraceLimits, since int64) string {
	args := []string{"assay trace", words.ShellWord(s.Start), "--policy", s.Summary.Policy}
	add := func(flag, value string) { args = append(args, flag, value) }
	if s.Backward {
		args = append(args, "--backward")
	}
	if since != 0 {
		add("--since", time.Unix(since, 0).UTC().Format(time.RFC3339))
	}
	if l.GetUntil() != 0 {
		add("--until", time.Unix(l.Until, 0).UTC().Format(time.RFC3339))
	}
	if l.GetMinSat() != 0 {
		add("--min-sat", fmt.Sprint(l.MinSat))
	}
	for _, stop := range l.GetThrough() {
		add("--through", words.ShellWord(stop))
	}
	for _, name := range slices.Sorted(maps.Keys(l.GetSettings())) {
		add("--set", words.ShellWord(name+"="+l.Settings[name]))
	}
	via, partial := map[string]bool{}, false
	for _, f := range s.Flows {
		if partial = partial || f.GetReason() == "not-followed" || f.GetReason() == "size-limit"; f.Through != nil {
			via[*f.Through] = true
		}
	}
	if partial && len(via) == 0 {
		return ""
	} else if partial {
		for some := range slices.Chunk(slices.Sorted(maps.Keys(via)), 1000) { // one argument may have 128 KiB
			add("--via", strings.Join(some, ","))
		}
	}
	return strings.Join(args, " ")
}
