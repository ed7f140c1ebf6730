package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzhttp"
)

// staticTag changes with any static file.
var staticTag = sync.OnceValue(func() string {
	sum := sha256.New()
	_ = fs.WalkDir(files, "static", func(path string, _ fs.DirEntry, _ error) error { // embedded files cannot fail
		data, _ := files.ReadFile(path)
		sum.Write(data)
		return nil
	})
	return fmt.Sprintf(`W/"%x"`, sum.Sum(nil)[:12])
})

// static serves styles and scripts, which hold nobody's data and so need no session.
func static() http.Handler {
	server := http.FileServerFS(files)
	return gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", staticTag())
		server.ServeHTTP(w, r)
	}))
}
