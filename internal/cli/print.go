package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/internal/render"
	"github.com/assay-btc/assay/internal/words"
)

// printer returns a function that prints one message in the chosen format.
// For people, tabs in what human writes become aligned columns.
func printer[M proto.Message](a *app, human func(io.Writer, M)) func(M) error {
	switch {
	case a.json:
		return func(m M) error {
			_, err := a.out.Write(append(render.JSON(a.out.AvailableBuffer(), m), '\n'))
			return err
		}
	case a.csv:
		var example M
		csv, err := render.NewCSV(a.out, example)
		return func(m M) error {
			if err != nil {
				return err
			}
			return csv.Write(m)
		}
	default:
		return func(m M) error {
			w := columns(a.out)
			human(w, m)
			return w.Flush()
		}
	}
}

// table prints a list, which people get as aligned rows under a header.
func table[M proto.Message](a *app, list []M, header string, row func(io.Writer, M)) error {
	if !a.forPeople() {
		show := printer(a, row)
		for _, m := range list {
			if err := show(m); err != nil {
				return err
			}
		}
		return nil
	}
	w := columns(a.out)
	fmt.Fprintln(w, header)
	for _, m := range list {
		row(w, m)
	}
	return w.Flush()
}

func columns(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

// each looks up and prints every argument. One that is malformed or not found
// is reported, and fails the command after the others have been answered.
func each[M proto.Message](a *app, args []string, get func(string) (M, error), human func(io.Writer, M)) (failed error) {
	var show func(M) error
	for i, arg := range args {
		m, err := get(arg)
		if code := status.Code(err); code == codes.NotFound || code == codes.InvalidArgument {
			if len(args) > 1 {
				err = fmt.Errorf("argument %d: %w", i+1, err)
			}
			a.complain(err)
			failed = errReported
			continue
		}
		if err != nil {
			return err
		}
		if show == nil {
			show = printer(a, human)
		} else if a.forPeople() {
			fmt.Fprintln(a.out)
		}
		if err := show(m); err != nil {
			return err
		}
	}
	return failed
}

func (a *app) forPeople() bool { return !a.json && !a.csv }

func or(text *string, otherwise string) string {
	if text == nil {
		return otherwise
	}
	return *text
}

// command spells out an assay command on the same store as this one.
func (a *app) command(args string) string {
	if a.server != "" {
		return "assay --server " + words.ShellWord(a.server) + " " + args
	}
	if a.data != "" {
		return "assay --data " + words.ShellWord(a.data) + " " + args
	}
	return "assay " + args
}

// remark writes a line for people after the results, and apart from them.
func (a *app) remark(format string, args ...any) {
	_ = a.out.Flush() // Run reports a failure to write
	fmt.Fprintf(a.stderr, format+"\n", args...)
}

func worth(fiat *float64) string {
	if fiat == nil {
		return ""
	}
	return " (worth " + humanize.FormatFloat("#,###.##", *fiat) + ")"
}
