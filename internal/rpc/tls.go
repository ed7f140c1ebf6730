package rpc

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync/atomic"
)

// TLSFiles names PEM files, any of which may be empty.
type TLSFiles struct{ CA, Cert, Key string }

// Loopback reports whether HOST:PORT stays on this machine. It resolves no name.
func Loopback(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// certificate returns a function that reads the key pair anew each time, so
// that a renewed one takes effect. Half-way through a renewal it gives the last.
func (f TLSFiles) certificate() (func() *tls.Certificate, error) {
	var last atomic.Pointer[tls.Certificate]
	load := func() error {
		pair, err := tls.LoadX509KeyPair(f.Cert, f.Key)
		if err == nil {
			last.Store(&pair)
		}
		return err
	}
	if f.Cert == "" || f.Key == "" {
		return nil, errors.New("a TLS certificate and its key go together; give both files")
	}
	if err := load(); err != nil {
		return nil, fmt.Errorf("give a TLS certificate and its own key, as PEM files: %w", err)
	}
	return func() *tls.Certificate { _ = load(); return last.Load() }, nil
}

// Names lists the hosts that the certificate is for.
func (f TLSFiles) Names() ([]string, error) {
	current, err := f.certificate()
	if err != nil {
		return nil, err
	}
	leaf := current().Leaf
	for _, ip := range leaf.IPAddresses {
		leaf.DNSNames = append(leaf.DNSNames, ip.String())
	}
	return leaf.DNSNames, nil
}

// Client trusts the CA, or else the system's, and presents the certificate if there is one.
func (f TLSFiles) Client() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if f.CA != "" {
		pem, err := os.ReadFile(f.CA)
		if err != nil {
			return nil, fmt.Errorf("read the authority's certificate: %w", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate; name a file with a line BEGIN CERTIFICATE", f.CA)
		}
	}
	if f.Cert == "" && f.Key == "" {
		return config, nil
	}
	current, err := f.certificate()
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return current(), nil }
	return config, err
}

// Listen opens a port, and refuses one beyond loopback that would lack TLS.
func (f TLSFiles) Listen(address string) (net.Listener, error) {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = net.LookupPort("tcp", port)
	}
	if err != nil {
		return nil, fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:7400, not %q", address)
	}
	if f.Cert == "" && f.Key == "" {
		if !Loopback(address) {
			return nil, fmt.Errorf("%s is not a loopback address, so it needs --tls-cert and --tls-key", address)
		}
		return net.Listen("tcp", address)
	}
	current, err := f.certificate()
	if err != nil {
		return nil, err
	}
	return tls.Listen("tcp", address, &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return current(), nil },
		// Only a gRPC client offers nothing but h2, which is how the two share a port.
		NextProtos: []string{"http/1.1", "h2"},
	})
}
