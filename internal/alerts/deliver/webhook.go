package deliver

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const (
	minSecret = 24 // bytes
	// maxAnswer is read and dropped, so that the connection can be used again.
	maxAnswer = 64 << 10
)

// webhook signs as Standard Webhooks says, with each secret, so that one can replace another.
func webhook(u *url.URL, secrets []string) (Receiver, error) {
	keys := make([][]byte, len(secrets))
	for i, secret := range secrets {
		var err error
		if keys[i], err = base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_")); err != nil || len(keys[i]) < minSecret {
			return Receiver{}, fmt.Errorf("a secret is whsec_ and at least %d random bytes in base64; `openssl rand -base64 32` makes them", minSecret)
		}
	}
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	send := func(ctx context.Context, id string, body []byte) error {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost, u.String(), bytes.NewReader(body))
		if err != nil {
			return withoutURL(err)
		}
		now := strconv.FormatInt(time.Now().Unix(), 10)
		req.Header = http.Header{
			"Content-Type": {"application/json"}, "User-Agent": {"assay"},
			"Webhook-Id": {id}, "Webhook-Timestamp": {now}, "Webhook-Signature": {sign(keys, id, now, body)},
		}
		answer, err := client.Do(req)
		if err != nil {
			return withoutURL(err)
		}
		defer answer.Body.Close()
		if _, _ = io.CopyN(io.Discard, answer.Body, maxAnswer); answer.StatusCode/100 != 2 {
			return fmt.Errorf("it answered %d %s", answer.StatusCode, http.StatusText(answer.StatusCode))
		}
		return nil
	}
	return Receiver{name: "the webhook at " + u.Host, identity: u.String(), send: send, close: client.CloseIdleConnections}, nil
}

func sign(keys [][]byte, id, timestamp string, body []byte) string {
	signatures := make([]string, len(keys))
	for i, key := range keys {
		mac := hmac.New(sha256.New, key)
		fmt.Fprintf(mac, "%s.%s.%s", id, timestamp, body)
		signatures[i] = "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
	}
	return strings.Join(signatures, " ")
}

// withoutURL drops the URL, whose path or query often is a secret.
func withoutURL(err error) error {
	if named := new(url.Error); errors.As(err, &named) {
		return named.Err
	}
	return err
}
