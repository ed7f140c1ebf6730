package temporald

import (
	"fmt"
	"net"
	"net/netip"

	"go.temporal.io/server/client"
	"go.temporal.io/server/common"
	"go.temporal.io/server/common/dynamicconfig"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/membership"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/primitives"
	"go.temporal.io/server/common/testing/testhooks"
)

// portAttempts bounds the tries at a start. Temporal takes port numbers, not open sockets, so
// another program can take a port between its choice and its use.
const portAttempts = 5

// ports are the addresses of the three services.
type ports struct {
	frontend, history, matching netip.AddrPort
}

func (p ports) byService() map[primitives.ServiceName]netip.AddrPort {
	return map[primitives.ServiceName]netip.AddrPort{
		primitives.FrontendService: p.frontend,
		primitives.HistoryService:  p.history,
		primitives.MatchingService: p.matching,
	}
}

// freePorts returns three distinct loopback ports that were free a moment ago.
func freePorts() (ports, error) {
	var p ports
	for _, addr := range []*netip.AddrPort{&p.frontend, &p.history, &p.matching} {
		listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return p, fmt.Errorf("find a free loopback port: %w", err)
		}
		defer listener.Close()
		*addr = listener.Addr().(*net.TCPAddr).AddrPort()
	}
	return p, nil
}

// listeners collects the sockets that a server binds while it is assembled, so that a failed
// attempt can close them. Temporal shows them only to its client factory provider.
type listeners struct {
	bound []net.Listener
}

func (l *listeners) NewFactory(
	rpc common.RPCFactory, monitor membership.Monitor, handler metrics.Handler, settings *dynamicconfig.Collection,
	hooks testhooks.TestHooks, shards int32, logger, throttled log.Logger,
) client.Factory {
	l.bound = append(l.bound, rpc.GetGRPCListener())
	return client.NewFactoryProvider().NewFactory(rpc, monitor, handler, settings, hooks, shards, logger, throttled)
}

func (l *listeners) close() {
	for _, listener := range l.bound {
		listener.Close()
	}
}
