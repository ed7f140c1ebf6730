package node

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnAddressHoldsNoSecret(t *testing.T) {
	for url, password := range map[string]string{
		"http://node:8332": "", "HTTP://Node:8332/": "", "http://u:secret@node:8332": "secret",
		"http://u:12/a+b=@node:8332": "12/a+b=", "http://u:a@b#c?:%@node:8332/": "a@b#c?:%", "http://u:a%40b@node:8332": "a@b",
	} {
		address, login, err := Address(url)
		require.NoError(t, err)
		require.True(t, Is(url))
		require.Equal(t, "http://node:8332", address)
		require.Equal(t, password, login.Password)
	}
	for _, url := range []string{"http://node/secret", "http://node?key=secret", "http://node#secret", "ftp://u:secret@node", "http://u:secret", "http://", "node:8332"} {
		_, _, err := Address(url)
		require.ErrorIs(t, err, errAddress, url)
	}
}

func TestASecretCrossesTheNetworkOnlyUnderTLS(t *testing.T) {
	login := Login{User: "u", Password: "p"}
	for _, address := range []string{"http://127.0.0.1:8332", "http://localhost:8332", "http://[::1]:8332", "https://node.invalid"} {
		require.NoError(t, login.Check(address))
	}
	require.ErrorContains(t, login.Check("http://node.invalid:8332"), "--node-plaintext")
	login.Plaintext = true
	require.NoError(t, login.Check("http://node.invalid:8332"))
}
