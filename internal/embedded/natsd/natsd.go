// Package natsd runs a NATS server with JetStream inside this process.
//
// The server opens no port, handles no signal and prints nothing. Every write is on disk
// before it is acknowledged.
package natsd

import (
	"errors"
	"fmt"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// noQuota stands in for JetStream's own quotas. It derives those from the space that is free
// at start, and then refuses to open a stream whose size limit no longer fits in them.
const noQuota = 1 << 60

// Server is a running JetStream server.
type Server struct {
	nats *server.Server
	log  *fatalLog
	// sound is the folder, from a good start until Close.
	sound string
}

// Start opens the store in dir, creating it if needed, and returns once clients can connect.
// The caller must be the only user of dir.
func Start(dir string) (*Server, error) {
	if dir == "" {
		// The server would fall back to a shared temporary folder.
		return nil, errors.New("start JetStream: no folder given")
	}
	if err := unseal(dir); err != nil {
		return nil, err
	}
	if err := keepMetadata(dir); err != nil {
		return nil, err
	}
	ns, err := server.NewServer(&server.Options{
		ServerName:         "assay",
		DontListen:         true,
		NoSigs:             true,
		JetStream:          true,
		StoreDir:           dir,
		SyncAlways:         true,
		JetStreamMaxStore:  noQuota,
		JetStreamMaxMemory: noQuota,
	})
	if err != nil {
		return nil, fmt.Errorf("start JetStream in %s: %w", dir, err)
	}
	log := &fatalLog{}
	ns.SetLogger(log, false, false)

	// With no listener, Start returns when the streams are recovered: there is nothing to poll for.
	ns.Start()
	dropMetadata(dir)
	s := &Server{nats: ns, log: log}
	if err := log.err(); err != nil {
		s.Close()
		return nil, fmt.Errorf("start JetStream in %s: %w", dir, err)
	}
	if err := checkStreams(ns, dir); err != nil {
		s.Close()
		return nil, err
	}
	s.sound = dir
	return s, nil
}

// Connect opens a connection over an in-memory pipe. It ends when the server closes.
func (s *Server) Connect() (*nats.Conn, error) {
	conn, err := nats.Connect("",
		nats.InProcessServer(s.nats),
		nats.NoReconnect(),
		// The default handler writes to standard error.
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	)
	if err != nil {
		return nil, fmt.Errorf("connect to JetStream: %w", err)
	}
	return conn, nil
}

// WriteError is the first write to disk that failed, or nil. Only a restart mends that.
func (s *Server) WriteError() error {
	if err := s.log.write.Load(); err != nil {
		return *err
	}
	return nil
}

// Close stops the server and releases its files. It may be called more than once.
func (s *Server) Close() {
	// While JetStream runs, Shutdown pauses for 50 ms to send waiting consumers to another server.
	// There is none. Stopping JetStream keeps its data, and fails only in a cluster.
	_ = s.nats.ShutdownJetStream()
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	if s.sound != "" && s.WriteError() == nil {
		_ = seal(s.sound) // without one, the next start is as after a kill
	}
	s.sound = ""
}
