package web

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestASessionHoldsForItsLifeWhereverItsSecretIsKnown(t *testing.T) {
	open := func(secret string) *sessions {
		s, err := newSessions(secret)
		require.NoError(t, err)
		return s
	}
	now, one := time.Now(), open("shared")
	cookie := one.start("token", now)
	require.Equal(t, "token", open("shared").token(cookie, now.Add(sessionLife-time.Minute)))
	require.Empty(t, one.token(cookie, now.Add(sessionLife)))
	require.Empty(t, open("other").token(cookie, now))
	require.Empty(t, open("").token(open("").start("token", now), now))
	for n := range cookie {
		require.Empty(t, one.token(cookie[:n], now))
	}
	one.end(cookie, now)
	require.Empty(t, one.token(cookie, now))
}
