package deliver

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/assay-btc/assay/internal/catalog"
)

// A cluster's own subject, and the stream that keeps it for streamAge.
const (
	Subject   = "assay.alerts"
	Stream    = "assay-alerts"
	streamAge = 30 * 24 * time.Hour
)

// OwnSubject publishes on the NATS that holds the catalog.
func OwnSubject(c *catalog.Catalog) Receiver {
	open := func(ctx context.Context) (jetstream.Publisher, error) {
		return c.Stream(ctx, jetstream.StreamConfig{Name: Stream, Subjects: []string{Subject}, MaxAge: streamAge})
	}
	return Receiver{name: "the subject " + Subject, identity: Subject, send: publishing(Subject, open), close: func() {}}
}

func remoteSubject(u *url.URL, words []string) (Receiver, error) {
	subject := words[0]
	if len(words) > 1 || strings.ContainsAny(subject, "*>") || slices.Contains(strings.Split(subject, "."), "") {
		return Receiver{}, errors.New("a NATS server's URL is followed by one subject, such as " + Subject)
	}
	var conn *nats.Conn
	open := func(context.Context) (_ jetstream.Publisher, err error) {
		conn.Close()
		if conn, err = nats.Connect(u.String(), nats.Name("assay-alerts"), nats.NoReconnect()); err != nil {
			return nil, withoutURL(err)
		}
		return jetstream.New(conn)
	}
	return Receiver{
		name: "the subject " + subject + " at " + u.Host, identity: u.Host + " " + subject, send: publishing(subject, open), close: func() { conn.Close() },
	}, nil
}

// publishing waits for a stream to store each event, and opens anew after a failure.
func publishing(subject string, open func(context.Context) (jetstream.Publisher, error)) func(context.Context, string, []byte) error {
	var to jetstream.Publisher
	return func(ctx context.Context, id string, body []byte) (err error) {
		if to == nil {
			to, err = open(ctx)
		}
		if err == nil {
			_, err = to.Publish(ctx, subject, body, jetstream.WithMsgID(id))
		}
		if err != nil {
			to = nil
		}
		return err
	}
}
