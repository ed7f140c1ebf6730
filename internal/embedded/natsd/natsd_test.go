package natsd

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) (*Server, jetstream.JetStream) {
	t.Helper()
	s, err := Start(dir)
	check(t, err)
	t.Cleanup(s.Close)
	conn, err := s.Connect()
	check(t, err)
	js, err := jetstream.New(conn)
	check(t, err)
	return s, js
}

// fill stores one key, and leaves a fetch waiting on each of some work queues.
func fill(t testing.TB, js jetstream.JetStream, queues int) {
	t.Helper()
	kv, err := js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: "catalog"})
	check(t, err)
	_, err = kv.PutString(t.Context(), "tip", "14131")
	check(t, err)
	for i := range queues {
		stream, err := js.CreateStream(t.Context(), jetstream.StreamConfig{
			Name: fmt.Sprint("tasks", i), Retention: jetstream.WorkQueuePolicy,
		})
		check(t, err)
		consumer, err := stream.CreateConsumer(t.Context(), jetstream.ConsumerConfig{Durable: "workers"})
		check(t, err)
		_, err = consumer.Fetch(1, jetstream.FetchMaxWait(time.Minute))
		check(t, err)
		_, err = consumer.Info(t.Context())
		check(t, err)
	}
}

func checkFilled(t testing.TB, js jetstream.JetStream) {
	t.Helper()
	kv, err := js.KeyValue(t.Context(), "catalog")
	check(t, err)
	entry, err := kv.Get(t.Context(), "tip")
	check(t, err)
	if got := string(entry.Value()); got != "14131" {
		t.Fatalf("tip = %q, want 14131", got)
	}
}

func TestDataSurvivesRestart(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "nats")
	s, js := open(t, dir)
	fill(t, js, 1)
	s.Close()
	if _, err := s.Connect(); err == nil {
		t.Error("connected to a closed server")
	}

	_, js = open(t, dir)
	checkFilled(t, js)
	_, err := js.Consumer(t.Context(), "tasks0", "workers")
	check(t, err)
}

func TestAStreamThatIsSkippedAfterAKillIsAnError(t *testing.T) {
	dir := t.TempDir()
	s, js := open(t, dir)
	fill(t, js, 1)
	s.Close()
	damage := func(stream string) error {
		check(t, os.Remove(filepath.Join(dir, sealFile)))
		check(t, os.WriteFile(filepath.Join(dir, streamsDir, stream, "meta.inf"), []byte("{}"), 0o600))
		s, err := Start(dir)
		if err == nil {
			s.Close()
		}
		return err
	}
	check(t, damage("tasks0")) // as when it was being created: it has no messages
	if err := damage("KV_catalog"); !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "KV_catalog") {
		t.Fatalf("Start = %v, want damage that names the stream", err)
	}
}

func TestSyncsAlwaysAndOpensNoPort(t *testing.T) {
	s, _ := open(t, t.TempDir())
	if !s.nats.JetStreamConfig().SyncAlways {
		t.Error("writes are acknowledged before they are synced")
	}
	if s.nats.Addr() != nil || s.nats.MonitorAddr() != nil || s.nats.ClusterAddr() != nil {
		t.Error("the server listens on a port")
	}
}

func TestStreamLimitMayExceedTheDisk(t *testing.T) {
	_, js := open(t, t.TempDir())
	_, err := js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "big", MaxBytes: 1 << 50})
	check(t, err)
}

func TestUnusableFolderIsAnError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	for _, dir := range []string{"", file} {
		if _, err := Start(dir); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("Start(%q) = %v, want an error that names the folder", dir, err)
		}
	}
}

// BenchmarkReadOneKey is what a read-only command pays: start, one look-up, stop.
func BenchmarkReadOneKey(b *testing.B) {
	for _, queues := range []int{0, 2} {
		b.Run(fmt.Sprint("queues=", queues), func(b *testing.B) {
			dir := b.TempDir()
			s, js := open(b, dir)
			fill(b, js, queues)
			s.Close()
			var closing time.Duration
			for b.Loop() {
				s, js := open(b, dir)
				checkFilled(b, js)
				began := time.Now()
				s.Close()
				closing += time.Since(began)
			}
			b.ReportMetric(closing.Seconds()*1e3/float64(b.N), "close-ms")
		})
	}
}
