//go:build linux

package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"google.golang.org/grpc"

	"github.com/assay-btc/assay/internal/rpc"
)

// The interfaces. The others are compared with the first.
const (
	overGRPC = iota
	byCommand
	overREST
	onCluster
	interfaces
)

var interfaceNames = [interfaces]string{"gRPC", "CLI", "REST", "cluster"}

// session is one interface to a store of its own, which starts empty.
type session struct {
	*lab
	conn   grpc.ClientConnInterface // nil for the command line
	flags  []string                 // by which a command reaches the store
	own    subjects                 // what differs between interfaces
	server *served                  // if the interface is to one
	// restart gives a gRPC session a new server on the same store.
	restart func() error
	close   func() error
}

// open keeps all that a session writes in dir, which closing it removes.
func (l *lab) open(kind int, source, dir string) (*session, error) {
	data, backups := filepath.Join(dir, "data"), filepath.Join(dir, "backups")
	s := &session{lab: l, flags: []string{"--data", data}, close: func() error { return os.RemoveAll(dir) }}
	s.own = subjects{"source": {"chain"}, "backup": {"backup"}, "out": {filepath.Join(dir, "out")}}
	if err := os.MkdirAll(backups, 0o700); err != nil {
		return nil, err
	}
	switch kind {
	case byCommand:
		s.own["source"], s.own["backup"] = []string{source}, []string{filepath.Join(backups, "backup")}
		return s, nil
	case onCluster:
		running, stop := l.startCluster(source, dir, true)
		conn, err := rpc.Dial(running.Gateway.Address, running.Tokens["operator"], rpc.TLSFiles{}, 1)
		if err != nil {
			stop()
			return nil, err
		}
		s.conn, s.flags = conn, []string{"--server", running.Gateway.Address, "--token", running.Tokens["operator"]}
		s.close = func() error { defer os.RemoveAll(dir); defer stop(); return conn.Close() }
		return s, nil
	}
	start := func() error {
		server, err := l.start(data, "--source", "chain="+source, "--backups", backups)
		if err == nil {
			s.server, s.conn = server, server.conn
		}
		return err
	}
	s.restart = func() error { return errors.Join(s.server.stop(), start()) }
	s.close = func() error { return errors.Join(s.server.stop(), os.RemoveAll(dir)) }
	err := start()
	if err == nil && kind == overREST {
		s.conn, err = dialREST(s.server.address, s.server.token)
	}
	return s, err
}

// errAbsent is a feature that an interface lacks, or for which an input has no subject.
var errAbsent = errors.New("absent")

// run times a feature with the nth of each of its subjects.
func (s *session) run(f feature, about subjects, n int) (m measured, err error) {
	fill := func(text string) string {
		return os.Expand(text, func(name string) string {
			values := s.own[name]
			if values == nil {
				values = about[name]
			}
			if len(values) == 0 {
				err = errAbsent
				return ""
			}
			return values[n%len(values)]
		})
	}
	if s.conn != nil {
		request := fill(f.request)
		if f.method == "" || err != nil {
			return m, errAbsent
		}
		m.wall, err = timeCall(s.conn, f.method, request)
		return m, err
	}
	args := strings.Fields(f.command)
	for i := range args {
		args[i] = fill(args[i])
	}
	if f.command == "" || err != nil {
		return m, errAbsent
	}
	defer os.RemoveAll(s.own["out"][0])
	return s.command(args...)
}

func (s *session) command(args ...string) (measured, error) {
	return s.assay(append(args, s.flags...)...)
}
