package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnUploadPastTheLimitIsRefused(t *testing.T) {
	const head = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n"
	for _, stated := range []bool{true, false} {
		body := strings.NewReader(head + strings.Repeat("x", maxScreenBytes+1<<13))
		r := &request{Request: httptest.NewRequest(http.MethodPost, "/screen", io.MultiReader(body))}
		if r.Header.Set("Content-Type", "multipart/form-data; boundary=b"); stated {
			r.ContentLength = body.Size()
		}
		_, _, err := r.postedSubjects(httptest.NewRecorder())
		require.ErrorIs(t, err, errScreenSize)
		require.Empty(t, r.screenForm().Text)
		require.Equal(t, stated, int64(body.Len()) == body.Size(), "a stated length spares the reading")
	}
}
