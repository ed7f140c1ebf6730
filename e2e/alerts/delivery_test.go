package alerts

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/assay-btc/assay/e2e/backends"
	"github.com/assay-btc/assay/services/parser/source/sourcetest"
)

const patience = 80 * time.Second

var key = []byte("a key of thirty-two bytes, hush!")

// hook is a receiver that checks each signature. It takes room more events, and redirects the others.
type hook struct {
	url  string
	mu   sync.Mutex
	room int
	// taken leaves out repeats, by their id.
	taken []alert
}

func newHook(t *testing.T, room int) *hook {
	h := &hook{room: room}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil { // the sender was killed
			return
		}
		id, sent := r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp")
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.%s", id, sent, body)
		assert.Equal(t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), r.Header.Get("webhook-signature"))
		assert.Equal(t, "/hush", r.URL.Path, "a redirect was followed")
		unix, _ := strconv.ParseInt(sent, 10, 64)
		assert.WithinDuration(t, time.Now(), time.Unix(unix, 0), time.Hour)
		a := decode(t, body)
		assert.Equal(t, id, a.ID)
		h.mu.Lock()
		defer h.mu.Unlock()
		switch {
		case slices.Contains(h.taken, a):
		case len(h.taken) < h.room:
			h.taken = append(h.taken, a)
		default:
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}))
	t.Cleanup(server.Close)
	h.url = server.URL
	return h
}

func decode(t *testing.T, body []byte) alert {
	var message struct {
		Type string
		Data alert
	}
	assert.NoError(t, json.Unmarshal(body, &message))
	assert.Equal(t, "alert."+message.Data.Event, message.Type)
	return message.Data
}

func hookLine(url string) string {
	return url + "/hush whsec_" + base64.StdEncoding.EncodeToString(key)
}

func (h *hook) locked(do func() bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return do()
}

func (h *hook) reach(t *testing.T, events int) {
	require.Eventually(t, func() bool { return h.locked(func() bool { return len(h.taken) >= events }) }, patience, 10*time.Millisecond)
}

func (h *hook) await(t *testing.T, log []alert) {
	h.reach(t, len(log))
	h.locked(func() bool { return assert.Equal(t, log, h.taken) })
}

func connect(t *testing.T, server *backends.NATS) jetstream.JetStream {
	conn, err := nats.Connect(server.URL, nats.Token(server.Token))
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	require.NoError(t, err)
	return js
}

func awaitStream(t *testing.T, js jetstream.JetStream, name string, log []alert) {
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		stream, err := js.Stream(t.Context(), name)
		require.NoError(c, err)
		for i, want := range log {
			m, err := stream.GetMsg(t.Context(), uint64(i+1))
			require.NoError(c, err)
			require.Equal(c, want, decode(t, m.Data))
		}
	}, patience, 20*time.Millisecond)
}

func TestDeliverySurvivesAKillAndAReceiverThatIsDown(t *testing.T) {
	s := newStory(t)
	healthy, failing, broker := newHook(t, 100), newHook(t, 2), backends.StartNATS(t, backends.NATSOptions{Nodes: 1})
	js := connect(t, broker)
	_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "desk", Subjects: []string{"desk.alerts"}, Duplicates: time.Hour})
	require.NoError(t, err)
	s.watch("w", s.address("ann"))
	lines := []string{hookLine("http://" + backends.Address(t)), hookLine(failing.url), hookLine(healthy.url), strings.Replace(broker.URL, "://", "://"+broker.Token+"@", 1) + " desk.alerts"}
	require.NoError(t, os.WriteFile(filepath.Join(s.Data, "receivers"), []byte(strings.Join(lines, "\n")), 0o600))
	server := s.serve()
	for range 5 {
		s.Mint(s.to("ann", btc))
	}
	s.scan()
	require.Len(t, s.fresh(), 5)
	healthy.await(t, s.log)
	require.True(t, server.Await("307 Temporary Redirect", 1))
	require.True(t, server.Await("connection refused", 1))
	said := server.Kill().Stderr + s.Run("alerts").Expect(t, 0, "alerts are waiting for the webhook", "from number 3 on: it answered 307").Stderr
	for _, secret := range []string{"hush", "whsec", broker.Token} {
		require.NotContains(t, said, secret)
	}

	failing.locked(func() bool { failing.room = 100; return true })
	s.serve()
	s.Mint(s.to("ann", btc))
	s.scan()
	require.Len(t, s.fresh(), 1)
	failing.await(t, s.log)
	healthy.await(t, s.log)
	awaitStream(t, js, "desk", s.log)
}

func TestACommandDeliversBeforeItEnds(t *testing.T) {
	s, h := newStory(t), newHook(t, 100)
	s.watch("w", s.address("ann"))
	require.NoError(t, os.WriteFile(filepath.Join(s.Data, "receivers"), []byte(hookLine(h.url)), 0o600))
	follower := s.Start("alerts", "--follow", "--limit", "2", "--json")
	s.Mint(s.to("ann", btc))
	s.scan()
	began := time.Now()
	s.OK("labels", "import", s.file("cases.csv", "address,label,category", s.address("ann")+",Raid,theft"))
	followed, took := follower.Wait().Expect(t, 0).Stdout, time.Since(began)
	require.Equal(t, followed, s.OK("alerts", "--json").Stdout)
	s.expect("raised w: payment ann +1 -0 @1", "raised w: exposure ann +0 -0 @0 theft")
	// A command stays on for 5 seconds at most. On a machine so busy that those ran out, a server has to deliver the rest.
	if took >= 5*time.Second {
		s.Start("serve", "--listen", "127.0.0.1:0")
	}
	h.await(t, s.log)
}

func TestAFollowerDeliversEachBlock(t *testing.T) {
	s, h, folder := newStory(t), newHook(t, 100), sourcetest.NewFolder(t, 0)
	s.watch("w", s.address("ann"))
	require.NoError(t, os.WriteFile(filepath.Join(s.Data, "receivers"), []byte(hookLine(h.url)), 0o600))
	other := s.Fork()
	s.Mint(s.to("ann", btc))
	folder.Append("blk00000.dat", sourcetest.Blk(s.Blocks...))
	s.Start("scan", folder.Dir, "--follow")
	h.reach(t, 1)
	s.Chain = other
	s.idle(1)
	s.Mint(s.to("ann", 2*btc))
	folder.Append("blk00000.dat", sourcetest.Blk(s.Blocks[1:]...))
	h.reach(t, 3)
	s.expect("raised w: payment ann +1 -0 @1", "retracted reorg w: payment ann +1 -0 @1", "raised w: payment ann +2 -0 @2")
	h.await(t, s.log)
}
