package alerts

import (
	"testing"
	"time"

	"github.com/assay-btc/assay/e2e/cluster"
	"github.com/assay-btc/assay/e2e/craft"
)

func TestAClusterRaisesAndDelivers(t *testing.T) {
	s, h := newStory(t), newHook(t, 100)
	tx := craft.Spend(s.Mint(s.to("thief", btc)), s.to("ann", btc))
	s.Mine(time.Minute, tx)
	c := cluster.Start(t, cluster.Options{
		Shards: 1, Parsers: 1, Graphers: 1, Sources: map[string]string{"chain": s.Write(t)}, Env: []string{"ASSAY_RECEIVERS=" + s.file("receivers", hookLine(h.url))},
	})
	s.Assay = c.Assay
	s.With("ASSAY_TOKEN="+c.Tokens["reader"]).Run("watch", "add", "--mixer").Expect(t, 1, "analyst")
	s.watch("w", s.address("ann"))
	s.Scan("chain")
	s.OK("labels", "import", s.file("cases.csv", "address,label,category", s.address("thief")+",Raid,theft"))
	s.expect("raised w: payment ann +1 -0 @2", "raised w: exposure ann +1 -0 @2 theft thief")
	h.await(t, s.log)
	awaitStream(t, connect(t, c.NATS), "assay-alerts", s.log)
}
