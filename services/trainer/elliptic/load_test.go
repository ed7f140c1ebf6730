package elliptic

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/assay-btc/assay/services/trainer/dataset"
)

const (
	classes = "txId,class\n230425980,1\n5530458,2\n77,unknown\n9,1\n"
	edges   = "txId1,txId2\n230425980,5530458\n5530458,9\n230425980,5530458\n77,77\n77,230425980\n"
)

func line(id string) string { return id + ",3" + strings.Repeat(",-0.25", Width-2) + ",1.5e-3\n" }

var features = line("230425980") + line("5530458") + line("77")

func folder(t *testing.T, features, classes, edges string) string {
	t.Helper()
	dir := t.TempDir()
	inner := filepath.Join(dir, "elliptic_bitcoin_dataset")
	require.NoError(t, os.Mkdir(inner, 0o700))
	for name, text := range map[string]string{FeaturesFile: features, ClassesFile: classes, EdgesFile: edges} {
		require.NoError(t, os.WriteFile(filepath.Join(inner, name), []byte(text), 0o600))
	}
	return dir
}

func TestFormsOfTheFiles(t *testing.T) {
	t.Parallel()
	want, err := Load(t.Context(), folder(t, features, classes, edges))
	require.NoError(t, err)
	require.Equal(t, []uint64{230425980, 5530458, 77}, want.Keys)
	require.Equal(t, []int32{dataset.Illicit, dataset.Licit, dataset.Unlabelled}, want.Y)
	require.Equal(t, []dataset.Edge{{From: 0, To: 1}, {From: 2, To: 0}}, want.Graph.Edges)
	require.Equal(t, slices.Concat([]float32{3}, slices.Repeat([]float32{-0.25}, Width-2), []float32{0.0015}), want.X.Row(2))
	require.Equal(t, []string{"step", "output_total", "fee", "local_3"}, want.Columns[:4])
	require.Equal(t, []string{"local_93", "aggregate_1"}, want.Columns[93:95])

	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, change := range map[string]func(string) string{
		"Windows":    func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"old Mac":    replace("\n", "\r"),
		"European":   replace(",", ";", ".", ","),
		"tabs":       replace(",", "\t"),
		"empty rows": replace("\n", ",\n\n,,\n"),
		"title":      func(text string) string { return "Elliptic data\n\n" + strings.ToUpper(text) },
		"float ids":  replace("230425980", "2.304259800e+08", "5530458", "5530458.0"),
		"quotes": func(text string) string {
			return `"` + strings.TrimSuffix(replace(",", `","`, "\n", "\"\n\"")(text), `"`)
		},
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	} {
		got, err := Load(t.Context(), folder(t, change(features), change(classes), change(edges)))
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
	numbered := "0"
	for i := range Width {
		numbered += fmt.Sprint(",", i+1)
	}
	for _, header := range []string{numbered, "txId," + strings.Join(want.Columns, ","), "txId,time" + numbered[3:]} {
		got, err := Load(t.Context(), folder(t, header+"\n"+features, classes, edges))
		require.NoError(t, err, header)
		require.Equal(t, want, got, header)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	t.Parallel()
	var long strings.Builder
	for i := range 3000 {
		long.WriteString(line(fmt.Sprint(i)))
	}
	for want, files := range map[string][3]string{
		"line 2: the id 2.3E+08 has lost":   {line("1") + line("2.3E+08"), classes, edges},
		"line 7: the id 5.53E+06 has lost":  {features, classes, edges + "77,5.53E+06\n"},
		"line 3001: it has 3 columns":       {long.String() + "3001,3,0.", classes, edges},
		`line 1: "x1" is not an id`:         {line("x1") + features, classes, edges},
		"line 1: it has one column too":     {"0," + line("1"), classes, edges},
		"line 4: an earlier row has the id": {features + line("77"), classes, edges},
		`column 3: "inf"`:                   {strings.Replace(features, "-0.25", "inf", 1), classes, edges},
		`the time step "3.5"`:               {strings.Replace(features, ",3,", ",3.5,", 1), classes, edges},
		`line 4: "#REF!" is not an id`:      {features + line("#REF!"), classes, edges},
		`line 7: "#N/A" is not an id`:       {features, classes, edges + "#N/A,77\n"},
		"lacks the header txId1,txId2":      {features, classes, ""},
		"it has no rows":                    {"", classes, edges},
		`the class "0"`:                     {features, classes + "8,0\n", edges},
		"gives 77 another class":            {features, classes + "77,1\n", edges},
	} {
		_, err := Load(t.Context(), folder(t, files[0], files[1], files[2]))
		require.ErrorContains(t, err, want)
	}
	_, _, err := Recover(t.Context(), folder(t, features, classes, edges))
	require.ErrorContains(t, err, "which is no count")
}

func TestFingerprintFollowsTheContent(t *testing.T) {
	t.Parallel()
	of := func(classes string) string {
		digest, err := Fingerprint(folder(t, features, classes, edges))
		require.NoError(t, err)
		return digest
	}
	first := of(classes)
	require.Equal(t, first, of(classes))
	require.NotEqual(t, first, of(strings.Replace(classes, ",1", ",2", 1)))
}

func TestMatchesAreAddedAndNeverOverwritten(t *testing.T) {
	t.Parallel()
	file, a, b := filepath.Join(t.TempDir(), MatchesFile), strings.Repeat("a1", 32), strings.Repeat("b2", 32)
	for i, txid := range []string{a, b} {
		held, err := AddMatches(file, map[uint64]string{uint64(i): txid})
		require.NoError(t, err)
		require.Equal(t, i+1, held)
	}
	for _, clash := range []map[uint64]string{{0: strings.Repeat("c3", 32)}, {2: a}} {
		_, err := AddMatches(file, clash)
		require.ErrorContains(t, err, "another match")
	}
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, "id,txid\n0,"+a+"\n1,"+b+"\n", string(text))
}
