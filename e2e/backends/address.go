package backends

import (
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"testing"
)

// These ports lie below the range that systems give to outgoing connections,
// so none of those takes the port of a server while it is down.
const firstPort, lastPort = 15000, 32000

var handedOut sync.Map

// Address returns a free loopback HOST:PORT, never the same one twice.
func Address(tb testing.TB) string {
	tb.Helper()
	for range 1000 {
		address := net.JoinHostPort("127.0.0.1", strconv.Itoa(firstPort+rand.IntN(lastPort-firstPort)))
		if _, taken := handedOut.LoadOrStore(address, true); taken {
			continue
		}
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
	tb.Fatal("no free port on loopback")
	return ""
}
