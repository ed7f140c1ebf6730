package cli

import (
	"fmt"
	"io"

	"github.com/assay-btc/assay/internal/labels/labelfile"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// badRowsShown is for each file. --json lists more.
const badRowsShown = 20

// reportFile warns of what a file holds that will not be imported, or will do nothing.
func (a *app) reportFile(f *labelfile.File) {
	say := func(line int, format string, args ...any) {
		place := f.Path
		if line > 0 {
			place = fmt.Sprintf("%s: line %d", f.Path, line)
		}
		fmt.Fprintln(a.stderr, words.Plain(place+": "+fmt.Sprintf(format, args...)))
	}
	var bad, otherCoins, uncategorized int64
	firstOther := 0
	for _, s := range f.Skipped {
		if s.OtherCoin {
			if otherCoins++; otherCoins == 1 {
				firstOther = s.Line
			}
		} else if bad++; bad <= badRowsShown {
			say(s.Line, "skipped: %s", s.Reason)
		}
	}
	if bad > badRowsShown {
		say(0, "more bad rows, which --json lists: %s", words.Count(bad-badRowsShown))
	}
	if otherCoins > 0 {
		say(firstOther, "skipped: it is for another coin (rows of other coins in this file: %s)", words.Count(otherCoins))
	}
	for _, warning := range f.Warnings {
		say(0, "%s", warning)
	}
	for _, e := range f.Entries {
		if e.Category == "" {
			uncategorized++
		}
	}
	if uncategorized > 0 {
		say(0, "rows with no category, which raise no risk: %s; --category gives them one", words.Count(uncategorized))
	}
	if len(f.Entries)+len(f.Skipped) == 0 && !f.Aside() {
		say(0, "it holds no labels")
	}
}

func (a *app) showImport(w io.Writer, r *assayv1.ImportLabelsResponse) {
	fmt.Fprintf(w, "Imported\t%s\nSkipped\t%s\n", words.Count(r.GetImported()), words.Count(r.GetSkipped()))
	if r.GetDuplicates() > 0 {
		fmt.Fprintf(w, "Repeated\t%s\n", words.Count(r.GetDuplicates()))
	}
	if r.GetAdded()+r.GetRemoved() == 0 {
		fmt.Fprintf(w, "Version\t%s, as before: nothing changed\n", r.GetLabelsVersion())
	} else {
		fmt.Fprintf(w, "Version\t%s, with %s added and %s removed\n", r.GetLabelsVersion(), words.Count(r.GetAdded()), words.Count(r.GetRemoved()))
	}
	if r.GetConflicts() > 0 {
		fmt.Fprintf(w, "Conflicts\t%s; see `%s`\n", words.Count(r.GetConflicts()), a.command("labels list --conflicts"))
	}
	for _, l := range r.GetLists() {
		fmt.Fprintf(w, "List\t%s: %s\n", words.Plain(l.GetSource()), categoryCounts(l))
	}
}
