package temporald

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"

	"go.temporal.io/server/common/log/tag"
)

// fatalError is the panic that stands in for Temporal's exit of the process, so that a start
// can recover from it.
type fatalError string

func (e fatalError) Error() string { return string(e) }

// logger passes the server's messages to slog. Only errors keep their level: the server's
// notices and warnings, such as that it has no HTTP port, ask nothing of a user.
type logger struct {
	log *slog.Logger
	// stopping demotes errors too, since a stop cancels the server's own calls.
	stopping atomic.Bool
}

func (*logger) Debug(string, ...tag.Tag)             {}
func (l *logger) Info(msg string, tags ...tag.Tag)   { l.write(slog.LevelDebug, msg, tags) }
func (l *logger) Warn(msg string, tags ...tag.Tag)   { l.write(slog.LevelDebug, msg, tags) }
func (l *logger) Error(msg string, tags ...tag.Tag)  { l.write(slog.LevelError, msg, tags) }
func (l *logger) DPanic(msg string, tags ...tag.Tag) { l.write(slog.LevelError, msg, tags) }
func (l *logger) Panic(msg string, tags ...tag.Tag)  { panic(fatal(msg, tags)) }

func (l *logger) Fatal(msg string, tags ...tag.Tag) {
	// A service that is stopped before it has begun to serve calls that fatal.
	if !l.stopping.Load() {
		panic(fatal(msg, tags))
	}
}

func fatal(msg string, tags []tag.Tag) fatalError {
	for _, t := range tags {
		msg += fmt.Sprintf(", %s: %v", t.Key(), t.Value())
	}
	return fatalError(msg)
}

func (l *logger) write(level slog.Level, msg string, tags []tag.Tag) {
	if l.stopping.Load() {
		level = slog.LevelDebug
	}
	if !l.log.Enabled(context.Background(), level) {
		return
	}
	attrs := make([]slog.Attr, len(tags))
	for i, t := range tags {
		attrs[i] = slog.Any(t.Key(), t.Value())
	}
	l.log.LogAttrs(context.Background(), level, msg, attrs...)
}
