package port

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"
)

// Probe asks a process on this machine for a path. With TLS it expects the very
// certificate that the process was given, which need not name loopback.
func Probe(ctx context.Context, listen, certFile, token, path string) error {
	host, port, err := net.SplitHostPort(listen)
	if err != nil {
		return fmt.Errorf("--listen takes HOST:PORT, such as 127.0.0.1:7400, not %q", listen)
	}
	if ip, err := netip.ParseAddr(host); host == "" || err == nil && ip.IsUnspecified() {
		host = "127.0.0.1"
	}
	scheme, transport := "http", new(http.Transport)
	if certFile != "" {
		text, err := os.ReadFile(certFile)
		own, _ := pem.Decode(text)
		if own == nil {
			return errors.Join(fmt.Errorf("%s holds no PEM certificate", certFile), err)
		}
		scheme, transport.TLSClientConfig = "https", &tls.Config{InsecureSkipVerify: true, VerifyConnection: func(c tls.ConnectionState) error {
			if !bytes.Equal(c.PeerCertificates[0].Raw, own.Bytes) {
				return fmt.Errorf("the port's certificate is not %s", certFile)
			}
			return nil
		}}
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, scheme+"://"+net.JoinHostPort(host, port)+path, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	answer, err := (&http.Client{Transport: transport, Timeout: checkTimeout + time.Second}).Do(req)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if body, _ := io.ReadAll(io.LimitReader(answer.Body, 4096)); answer.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", answer.Status, bytes.TrimSpace(body))
	}
	return nil
}
