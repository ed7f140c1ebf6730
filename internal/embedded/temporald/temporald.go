// Package temporald runs a Temporal server on SQLite inside this process.
//
// The server's three services listen on loopback ports, since Temporal has no other transport.
// Each port demands a certificate that exists only in this process's memory. The server dials
// nothing else and prints nothing.
//
// Linking the server is slow, so no other package imports go.temporal.io/server.
package temporald

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"

	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/server/temporal"
)

// Namespace is the namespace of the client that a Server hands out.
const Namespace = "assay"

// Server is a running Temporal server and a client of it.
type Server struct {
	temporal temporal.Server
	client   client.Client
	ports    ports
	id       *identity
	log      *logger

	closeOnce sync.Once
	closeErr  error
}

// Start opens the database in dir, creating it if needed, and returns once workflows can be
// started. The caller must be the only user of dir. The server's and the client's messages go
// to log, which may be nil; ctx bounds only the start.
func Start(ctx context.Context, dir string, log *slog.Logger) (*Server, error) {
	s, err := start(ctx, dir, log, freePorts)
	if err != nil {
		return nil, fmt.Errorf("start Temporal in %s: %w", dir, err)
	}
	return s, nil
}

func start(ctx context.Context, dir string, log *slog.Logger, pick func() (ports, error)) (*Server, error) {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	// Otherwise the first worker hashes the whole executable.
	worker.SetBinaryChecksum("assay")

	db, err := openDatabase(dir)
	if err != nil {
		return nil, err
	}
	id, err := newIdentity()
	if err != nil {
		return nil, err
	}
	s := &Server{id: id, log: &logger{log: log}}
	for attempt := 1; s.temporal == nil; attempt++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if s.ports, err = pick(); err != nil {
			return nil, err
		}
		s.temporal, err = assemble(db, s.ports, id, s.log)
		if err != nil && (!errors.As(err, new(fatalError)) || attempt == portAttempts) {
			return nil, err
		}
	}
	if err := s.temporal.Start(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.client, err = client.DialContext(ctx, client.Options{
		HostPort:  s.ports.frontend.String(),
		Namespace: Namespace,
		Logger:    sdklog.NewStructuredLogger(log),
		ConnectionOptions: client.ConnectionOptions{
			TLS:             id.config(),
			GrpcCompression: &client.GrpcCompressionNone{},
		},
		WorkerHeartbeatInterval: -1, // Nothing reads the list of workers.
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Client returns a client for Namespace. Close closes it.
func (s *Server) Client() client.Client {
	return s.client
}

// Close stops the server; stop its workers first. Open workflows go on at the next Start.
// It may be called more than once.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		s.log.stopping.Store(true)
		if s.client != nil {
			s.client.Close() // This ends the long polls that the server would wait for.
		}
		if err := s.temporal.Stop(); err != nil {
			s.closeErr = fmt.Errorf("stop Temporal: %w", err)
		}
	})
	return s.closeErr
}
