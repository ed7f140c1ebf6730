package queue

import (
	"context"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// A source's pulse is a text that changes when the source may have. Only parsers
// can see a source, so a follower asks one of them. Nothing is stored.
const (
	pulseSubject = "assay.pulse"
	pulseTimeout = 5 * time.Second
)

// Pulse asks a parser for a source's pulse. It fails if none is running.
func (q *Queue) Pulse(ctx context.Context, source, network string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, pulseTimeout)
	defer cancel()
	answer, err := q.js.Conn().RequestWithContext(ctx, pulseSubject, []byte(network+" "+source))
	if err != nil {
		return "", err
	}
	return string(answer.Data), nil
}

// ServePulses answers such requests until ctx ends. A source that cannot be
// read has a pulse of its own, so that the scan which follows can say why.
func (q *Queue) ServePulses(ctx context.Context, pulse func(ctx context.Context, source, network string) (string, error)) error {
	sub, err := q.js.Conn().QueueSubscribe(pulseSubject, string(Parser), func(request *nats.Msg) {
		ctx, cancel := context.WithTimeout(ctx, pulseTimeout/2)
		defer cancel()
		network, source, _ := strings.Cut(string(request.Data), " ")
		answer, err := pulse(ctx, source, network)
		if err != nil {
			answer = "unreadable"
		}
		_ = request.Respond([]byte(answer)) // the follower asks again
	})
	if err != nil {
		return err
	}
	<-ctx.Done()
	return sub.Unsubscribe()
}
