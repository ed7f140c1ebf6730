package temporald

import (
	"crypto/tls"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
)

func TestEachPortRefusesOtherClients(t *testing.T) {
	s := startServer(t, t.TempDir())
	other, err := newIdentity()
	check(t, err)
	// Each client accepts any server, so a refusal can only be the server's.
	presenting := func(certificate tls.Certificate) credentials.TransportCredentials {
		return credentials.NewTLS(&tls.Config{
			InsecureSkipVerify:   true,
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &certificate, nil },
		})
	}
	for service, addr := range s.ports.byService() {
		for name, c := range map[string]struct {
			creds credentials.TransportCredentials
			want  codes.Code
		}{
			"no TLS":              {insecure.NewCredentials(), codes.Unavailable},
			"no certificate":      {presenting(tls.Certificate{}), codes.Unavailable},
			"another certificate": {presenting(other.certificate), codes.Unavailable},
			"its own certificate": {presenting(s.id.certificate), codes.OK},
		} {
			conn, err := grpc.NewClient(addr.String(), grpc.WithTransportCredentials(c.creds))
			check(t, err)
			_, err = grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{})
			conn.Close()
			if status.Code(err) != c.want {
				t.Errorf("%s, %s: got %v, want %v", service, name, err, c.want)
			}
		}
	}
}

func TestListensOnlyOnItsThreePorts(t *testing.T) {
	// If this were read, Temporal would refuse the value.
	t.Setenv("OTEL_TRACES_EXPORTER", "console")
	s := startServer(t, t.TempDir())
	wantCount(t, s, 1)
	got, ok := listening(t)
	if !ok {
		t.Skip("needs /proc")
	}
	var want []string
	for _, addr := range s.ports.byService() {
		want = append(want, fmt.Sprintf("tcp 0100007F:%04X", addr.Port()))
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("listening on %v, want %v", got, want)
	}
	check(t, s.Close())
	if got, _ := listening(t); len(got) > 0 {
		t.Errorf("still listening on %v", got)
	}
}

// listening returns this process's TCP listeners and UDP sockets, as Linux spells them.
func listening(t *testing.T) ([]string, bool) {
	t.Helper()
	descriptors, _ := filepath.Glob("/proc/self/fd/*")
	own := map[string]bool{}
	for _, path := range descriptors {
		target, _ := os.Readlink(path)
		own[target] = true
	}
	var found []string
	for _, protocol := range []string{"tcp", "tcp6", "udp", "udp6"} {
		table, _ := os.ReadFile("/proc/self/net/" + protocol)
		for line := range strings.Lines(string(table)) {
			const address, state, inode, listen = 1, 3, 9, "0A"
			f := strings.Fields(line)
			if own["socket:["+f[inode]+"]"] && (f[state] == listen || strings.HasPrefix(protocol, "udp")) {
				found = append(found, protocol+" "+f[address])
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found), len(descriptors) > 0
}
