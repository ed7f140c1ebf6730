package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/assay-btc/assay/e2e/craft"
	"github.com/assay-btc/assay/e2e/harness"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

func TestACaseOutlivesTheGraphAndIsBackedUp(t *testing.T) {
	t.Parallel()
	chain := craft.New()
	coins := chain.Mint(chain.P2WPKH(craft.BTC))
	other, payment := chain.Fork(), craft.Spend(coins, chain.P2WPKH(craft.BTC/2), chain.P2WPKH(craft.BTC/4))
	chain.Mine(time.Hour, payment)
	a := harness.New(t)
	a.Scan(chain.Write(t))
	s := serve(a)
	v := s.as(analyst)
	require.Contains(t, v.page("/cases").says(), "There is no case here")

	mined := v.draw(&assayv1.DrawTraceRequest{Start: coins[0].Hash.String(), Backward: true})
	require.Equal(t, []string{coins[0].Hash.String(), coins[0].String()}, []string{mined.Edges[0].From, mined.Edges[0].To})

	req := &assayv1.SaveCaseRequest{
		Title: "<script>a</script>", Notes: "one\ntwo", NodeNotes: []*assayv1.NodeNote{{Node: coins[0].String(), Text: "stolen"}},
		Trace: &assayv1.DrawTraceRequest{Start: coins[0].String()},
	}
	require.Equal(t, http.StatusForbidden, s.as(reader).send("cases", req).Status)
	saved := new(assayv1.Case)
	v.into(saved, v.send("cases", req))
	require.Equal(t, []any{analyst, int64(2), 4}, []any{saved.SavedBy, saved.Drawing.Basis.Height, len(saved.Drawing.Nodes)})
	require.Equal(t, req.Title, s.as(reader).page("/cases").Find(`a[href="/cases/`+saved.Id+`"]`).Text())
	require.Equal(t, req.Title, s.as(reader).page("/cases/"+saved.Id).Find("h1").Text())

	// changes checks that the case is as it was saved, and gives what it says has changed.
	changes := func(a *harness.Assay) string {
		c := new(assayv1.Case)
		require.NoError(t, protojson.Unmarshal([]byte(a.OK("cases", "show", saved.Id, "--json").Stdout), c))
		said := strings.Join(c.Changes, " ")
		c.Changes = nil
		require.True(t, proto.Equal(saved, c), c)
		return said
	}
	require.Empty(t, changes(a))
	chain.Mine(time.Hour)
	a.Scan(chain.Write(t), "--rescan")
	require.Contains(t, changes(a), "has grown from block 2 to 3")
	for range 3 {
		other.Mine(2 * time.Hour)
	}
	a.Scan(other.Write(t))
	list := filepath.Join(t.TempDir(), "list.csv")
	require.NoError(t, os.WriteFile(list, []byte("txid,label,category\n"+payment.TxID()+",Raid,theft\n"), 0o600))
	a.OK("labels", "import", list)
	require.Regexp(t, "no longer has the block at 2.*labels have changed", changes(a))
	report := v.get("/report/" + saved.Id).says()
	for _, then := range []string{saved.Drawing.TipHash, saved.Drawing.Basis.Digest} {
		require.Contains(t, report, then, "a report has what the case rested on")
	}

	edit := &assayv1.SaveCaseRequest{Id: saved.Id, Version: saved.Version, Title: "Edited", Notes: "three"}
	drawing := saved.Drawing
	v.into(saved, v.send("cases", edit))
	require.True(t, proto.Equal(drawing, saved.Drawing), "saving words alone must keep the drawing")
	require.Equal(t, http.StatusConflict, s.as(operator).send("cases", edit).Status)

	backup, restored := filepath.Join(t.TempDir(), "backup"), harness.New(t)
	a.OK("backup", backup, "--shards")
	require.Contains(t, v.post("/cases/"+saved.Id+"/remove", nil).says(), "There is no case here")
	require.Equal(t, http.StatusNotFound, v.get("/cases/"+saved.Id).Status)
	restored.OK("restore", backup)
	changes(restored)
	require.Contains(t, restored.OK("cases", "list").Stdout, "Edited")
	restored.OK("cases", "remove", saved.Id)
	restored.Run("cases", "show", saved.Id).Expect(t, 1, "no such case")
}
