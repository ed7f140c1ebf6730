package render_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/internal/render"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func TestJSON(t *testing.T) {
	require.Equal(t, `{"address":null,"type":"a \"b\"\n","value_sat":9007199254740993,"spent_by":"","script":null}`,
		string(render.JSON(nil, &assayv1.Output{Type: "a \"b\"\n", ValueSat: 1<<53 + 1, SpentBy: new("")})))
	require.Equal(t, `{"length":0,"anomalies":0,"patterns":{"a":1,"b":2}}`,
		string(render.JSON(nil, &assayv1.ChainSide{Patterns: map[string]int64{"b": 2, "a": 1}})))
	require.Equal(t, `{"rule":"","transactions":0,"share":null}`, string(render.JSON(nil, &assayv1.Flagged{Share: math.NaN()})))
	require.Equal(t, `{"findings":[],"next_page":null,"next_height":null}`, string(render.JSON(nil, &assayv1.ListFindingsResponse{})))

	evidence := string(render.JSON(nil, &assayv1.Evidence{Detail: &assayv1.Evidence_Coinjoin{Coinjoin: &assayv1.CoinJoinEvidence{Inputs: 5}}}))
	require.Contains(t, evidence, `"inputs":5`)
	require.NotContains(t, evidence, "mixer", "the other side of a oneof is left out")
}

func TestCSV(t *testing.T) {
	var out strings.Builder
	w, err := render.NewCSV(&out, (*assayv1.Input)(nil))
	require.NoError(t, err)
	require.NoError(t, w.Write(&assayv1.Input{Txid: "a,\"b\"", ValueSat: new(int64(-5)), Sighash: []string{"SINGLE", "ANYONECANPAY"}}))
	require.NoError(t, w.Write(&assayv1.Input{Txid: "=1+1", Address: new("@x"), Sighash: []string{"-1"}}))
	require.Equal(t, `txid,vout,address,type,value_sat,sequence,sighash
"a,""b""",0,,,-5,0,SINGLE ANYONECANPAY
'=1+1,0,'@x,,,0,'-1
`, out.String())
}

func TestNoCellIsAFormula(t *testing.T) {
	for _, text := range []string{"=A1", "+1", "-1", "@SUM(A1)", " =A1", "\t=A1", "\r\n=A1"} {
		require.Equal(t, "'"+text, render.Cell(text))
	}
	for _, text := range []string{"", " ", "a=b", "1-2"} {
		require.Equal(t, text, render.Cell(text))
	}
}
