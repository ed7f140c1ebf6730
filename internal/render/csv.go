package render

import (
	"encoding/csv"
	"fmt"
	"io"
	"reflect"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// CSV writes messages of one type as rows, with a column for each field. An
// unknown value is an empty cell, a list of texts is separated by spaces, and
// anything nested is JSON.
type CSV struct{ w *csv.Writer }

// NewCSV writes the header for messages like example.
func NewCSV(w io.Writer, example proto.Message) (*CSV, error) {
	fields := example.ProtoReflect().Descriptor().Fields()
	header := make([]string, fields.Len())
	for i := range header {
		header[i] = string(fields.Get(i).Name())
	}
	c := &CSV{csv.NewWriter(w)}
	return c, c.row(header)
}

// Write writes one row.
func (c *CSV) Write(message proto.Message) error {
	m := message.ProtoReflect()
	cells := make([]string, m.Descriptor().Fields().Len())
	for i := range cells {
		switch f := m.Descriptor().Fields().Get(i); {
		case f.HasPresence() && !m.Has(f):
		case f.Kind() != protoreflect.StringKind:
			cells[i] = string(appendField(nil, m, f))
		case f.IsList():
			list := m.Get(f).List()
			texts := make([]string, list.Len())
			for n := range texts {
				texts[n] = list.Get(n).String()
			}
			cells[i] = Cell(strings.Join(texts, " "))
		default:
			cells[i] = Cell(m.Get(f).String())
		}
	}
	return c.row(cells)
}

func (c *CSV) row(cells []string) error { return c.w.WriteAll([][]string{cells}) }

// StructCSV writes a flat struct as a header, from its JSON names, and one row.
func StructCSV(w io.Writer, record any) error {
	var header, cells []string
	for field, value := range reflect.ValueOf(record).Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		header, cells = append(header, name), append(cells, Cell(fmt.Sprint(value)))
	}
	return csv.NewWriter(w).WriteAll([][]string{header, cells})
}

// Cell keeps a spreadsheet from running a text as a formula.
func Cell(text string) string {
	if trimmed := strings.TrimLeft(text, " \t\r\n"); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + text
	}
	return text
}
