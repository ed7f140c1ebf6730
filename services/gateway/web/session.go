package web

import (
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"maps"
	"sync"
	"time"
)

const sessionLife = 12 * time.Hour

// sessions seals a token and an expiry into a cookie. The token itself stays out
// of the browser, which would show the cookie to every port of the same host.
type sessions struct {
	seal cipher.AEAD

	mu    sync.Mutex
	ended map[string]time.Time
}

// cookieText admits one spelling of a cookie, so that one that has ended has no other.
var cookieText = base64.RawURLEncoding.Strict()

func newSessions(secret string) (*sessions, error) {
	key := sha256.Sum256([]byte("assay session\x00" + cmp.Or(secret, rand.Text())))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	seal, err := cipher.NewGCMWithRandomNonce(block)
	return &sessions{seal: seal, ended: map[string]time.Time{}}, err
}

func (s *sessions) start(token string, now time.Time) (cookie string) {
	plain := append(binary.BigEndian.AppendUint64(nil, uint64(now.Add(sessionLife).Unix())), token...)
	return cookieText.EncodeToString(s.seal.Seal(nil, nil, plain, nil))
}

// token is empty unless the cookie is of a session that still runs.
func (s *sessions) token(cookie string, now time.Time) string {
	s.mu.Lock()
	_, ended := s.ended[cookie]
	s.mu.Unlock()
	sealed, err := cookieText.DecodeString(cookie)
	if err != nil || ended {
		return ""
	}
	plain, err := s.seal.Open(nil, nil, sealed, nil)
	if err != nil || now.Unix() >= int64(binary.BigEndian.Uint64(plain)) {
		return ""
	}
	return string(plain[8:])
}

func (s *sessions) end(cookie string, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.ended, func(_ string, when time.Time) bool { return now.Sub(when) > sessionLife })
	s.ended[cookie] = now
}
