package node

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Login says how to be let in by one node. Its files are read when they are
// needed, so that a secret can change while Assay runs.
type Login struct {
	User, Password, PasswordFile string
	// Cookie is Bitcoin Core's .cookie file.
	Cookie string
	// CA is a PEM file to trust instead of the system's authorities.
	CA string
	// Plaintext allows a secret to go beyond loopback without TLS.
	Plaintext bool
}

// Secret reports whether there is anything to send.
func (l Login) Secret() bool {
	return l.User != "" || l.Password != "" || l.PasswordFile != "" || l.Cookie != ""
}

// Check refuses a login that cannot work for an address, or that would be exposed.
func (l Login) Check(address string) error {
	password := l.Password != "" || l.PasswordFile != ""
	switch {
	case l.Cookie != "" && (password || l.User != ""), l.Password != "" && l.PasswordFile != "":
		return fmt.Errorf("%s has more than one password or cookie: give one", address)
	case password != (l.User != ""):
		return fmt.Errorf("%s needs both a user and a password: give --node-user and --node-password-file", address)
	case l.CA != "" && !strings.HasPrefix(address, "https:"):
		return fmt.Errorf("--node-ca is for a node with TLS, but %s does not start with https", address)
	case l.Secret() && exposed(address) && !l.Plaintext:
		return fmt.Errorf("the password for %s would cross the network unencrypted: use https or a tunnel, or accept that with --node-plaintext", address)
	}
	return nil
}

// read returns USER:PASSWORD, or nothing if there is no secret.
func (l Login) read() (string, error) {
	switch {
	case l.Cookie != "":
		cookie, err := os.ReadFile(l.Cookie)
		if err != nil { // Core removes it when it stops
			return "", fmt.Errorf("%w: its cookie is unreadable: %w", ErrAway, err)
		}
		return strings.TrimSpace(string(cookie)), nil
	case l.PasswordFile != "":
		password, err := os.ReadFile(l.PasswordFile)
		if err != nil {
			return "", lasting{fmt.Errorf("--node-password-file: %w", err)}
		}
		return l.User + ":" + strings.TrimRight(string(password), "\r\n"), nil
	case l.User != "":
		return l.User + ":" + l.Password, nil
	}
	return "", nil
}

// tls resumes sessions, because btcd ends the connection after each answer.
func (l Login) tls() (*tls.Config, error) {
	config := &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(1)}
	if l.CA == "" {
		return config, nil
	}
	pem, err := os.ReadFile(l.CA)
	if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM(pem) {
		err = errors.New(l.CA + " holds no PEM certificate")
	}
	if err != nil {
		return nil, lasting{fmt.Errorf("--node-ca: %w", err)}
	}
	return config, nil
}
