package temporald

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/server/common/rpc/encryption"
)

const serverName = "temporal.assay.invalid"

// identity is a self-signed certificate that both ends of every connection present, and the
// only one that they trust. Its key is never written down.
type identity struct {
	certificate tls.Certificate
	trusted     *x509.CertPool
}

func newIdentity() (*identity, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a key: %w", err)
	}
	// The key dies with the process, so dates could only do harm, when the clock is reset.
	template := &x509.Certificate{
		DNSNames:    []string{serverName},
		NotBefore:   time.Unix(0, 0),
		NotAfter:    time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	if err != nil {
		return nil, fmt.Errorf("make a certificate: %w", err)
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, fmt.Errorf("make a certificate: %w", err)
	}
	id := &identity{
		certificate: tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf},
		trusted:     x509.NewCertPool(),
	}
	id.trusted.AddCert(leaf)
	return id, nil
}

// config serves either end of a connection.
func (id *identity) config() *tls.Config {
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		Certificates: []tls.Certificate{id.certificate},
		ServerName:   serverName,
		RootCAs:      id.trusted,
		ClientCAs:    id.trusted,
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}
}

func (id *identity) GetInternodeServerConfig() (*tls.Config, error) { return id.config(), nil }
func (id *identity) GetInternodeClientConfig() (*tls.Config, error) { return id.config(), nil }
func (id *identity) GetFrontendServerConfig() (*tls.Config, error)  { return id.config(), nil }
func (id *identity) GetFrontendClientConfig() (*tls.Config, error)  { return id.config(), nil }

func (*identity) GetRemoteClusterClientConfig(string) (*tls.Config, error) {
	return nil, errors.New("the embedded server has no remote clusters")
}

func (*identity) GetExpiringCerts(time.Duration) (expiring, expired encryption.CertExpirationMap, err error) {
	return nil, nil, nil
}
