package deliver

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The example is the one that the Standard Webhooks libraries test with.
func TestSignsAsStandardWebhooks(t *testing.T) {
	key, err := base64.StdEncoding.DecodeString("MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw")
	require.NoError(t, err)
	require.Equal(t, "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=", sign([][]byte{key}, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", []byte(`{"test": 2432232314}`)))
}

func TestLoad(t *testing.T) {
	const secret = " whsec_hushhushhushhushhushhushhushhush"
	load := func(text string) ([]Receiver, error) {
		path := filepath.Join(t.TempDir(), "receivers")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return Load(path)
	}
	receivers, err := load("\ufeff# ours\r\n\r\nHTTPS://a:hush@example.com/hush" + secret + secret + "\r\n\thttp://[::1]:80/" + secret + "\ntls://hush@example.com a.b")
	require.NoError(t, err)
	require.Len(t, receivers, 3)
	for _, r := range receivers {
		require.NotContains(t, r.name, "hush")
	}
	for text, problem := range map[string]string{
		"https://example.com/hush":                 "line 1: write",
		"https://hush%/" + secret:                  "line 1: write",
		"\nhttp://example.com/hush" + secret:       "line 2: a URL starts with",
		"nats://hush@example.com a":                "this machine only",
		"https://example.com whsec_hushhush":       "at least 24",
		"tls://example.com hush.*":                 "one subject",
		"tls://example.com a\ntls://example.com a": "the same receiver",
	} {
		_, err := load(text)
		require.ErrorContains(t, err, problem)
		require.NotContains(t, err.Error(), "hush")
	}
}
