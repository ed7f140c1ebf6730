package shard

import "sync"

// buffers hold whole tables and shuffle files on their way. Calls come in
// bursts, between which a stage's pool would free them and grow them again.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func withBuffer(use func(buf *[]byte) error) error {
	buf := buffers.Get().(*[]byte)
	defer buffers.Put(buf)
	return use(buf)
}
