package sheet

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const (
	one = "1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa"
	two = "12cbQLTFMXRnSzktFkuoG3eHoMeFtpTu3S"
)

var layout = Layout{Columns: [][]string{AddressHeaders, {"label", "name"}}, IsKey: LooksLikeAddress}

func read(t *testing.T, text string) (rows []string) {
	t.Helper()
	s, err := Parse([]byte(text), layout)
	require.NoError(t, err)
	for _, row := range s.Rows {
		rows = append(rows, fmt.Sprintf("%d %s %s", row.Line, s.Cell(row, "address"), s.Cell(row, "label")))
	}
	return rows
}

func TestFormsOfOneTable(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("address\tlabel\r\n" + one + "\tA, é\r\n" + two + "\tB\r\n")
	require.NoError(t, err)
	for name, c := range map[string]struct {
		text  string
		lines [2]int
	}{
		"clean":            {"address,label\n" + one + ",\"A, é\"\n" + two + ",B", [2]int{2, 3}},
		"semicolons":       {"\ufeffsep=;\r\n Name ;BTC_Address;\r\nA, é;" + one + ";\r\n;;\r\nB;\u00a0" + two + "\u200b;\r\n", [2]int{3, 5}},
		"UTF-16":           {utf16, [2]int{2, 3}},
		"titles":           {"Addresses\r# \"as of, today\r\raddress|label\r" + one + "|A, é\r# more\raddress|label\r" + two + "|B\r", [2]int{5, 8}},
		"unknown key name": {"Konto;Name\n" + one + ";A, é\n" + two + ";B\n", [2]int{2, 3}},
		"commented header": {"# address, label\n" + one + ", \"A, é\" \n=\"" + two + "\" , B\n", [2]int{2, 3}},
	} {
		want := []string{fmt.Sprintf("%d %s A, é", c.lines[0], one), fmt.Sprintf("%d %s B", c.lines[1], two)}
		require.Equal(t, want, read(t, c.text), name)
	}
}

func TestPlainListKeepsItsBadRows(t *testing.T) {
	require.Equal(t, []string{"2 " + one + "x ", "3 oops ", "5 " + two + " "}, read(t, "My list\n"+one+"x\noops\n#"+one+"\n"+two+" # note\n"))
	require.Equal(t, []string{"1 oops "}, read(t, "oops\n"))
	require.Empty(t, read(t, "\n# nothing\naddress\n"))
}

func TestQuotes(t *testing.T) {
	require.Equal(t, []string{"2 " + one + " two\nlines", "4 " + two + " B"}, read(t, "address,label\n"+one+",\"two\nlines\"\n"+two+",B\n"))
	require.Equal(t, []string{"2 " + one + " open", "3 " + two + " B"}, read(t, "address,label\n"+one+",\"open\n"+two+",B\n"))
}

func TestHashMayStartACell(t *testing.T) {
	require.Equal(t, []string{"2 " + one + " #17"}, read(t, "label,address\n#17,"+one+"\n# gone,"+two+"\n"))
}

func TestAmbiguityIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"from,to\n" + one + "," + two: "line 2: more than one column",
		"address,Address\n" + one:     "line 1: two columns",
		"PK\x03\x04\x00":              "not a text file",
	} {
		_, err := Parse([]byte(text), layout)
		require.ErrorContains(t, err, want)
	}
	s, err := Parse([]byte("address,label\n"+one+",Smith, Jo\n"), layout)
	require.NoError(t, err)
	require.ErrorContains(t, s.Check(s.Rows[0]), "3 cells")
}
