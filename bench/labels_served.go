//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"time"
)

// servedLabelLookUps gives the median and the 99th percentile of REST look-ups,
// one at a time, after two of the first address have warmed the server.
func (l *lab) servedLabelLookUps(data string, addresses []string) (p50, p99 time.Duration, err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, 0, err
	}
	listen := free.Addr().String()
	server := exec.Command(l.binary(), "--data", data, "serve", "--listen", listen, "--rate-limit", "0")
	if err := errors.Join(free.Close(), server.Start()); err != nil {
		return 0, 0, err
	}
	defer func() { err = errors.Join(err, server.Process.Signal(os.Interrupt), server.Wait()) }()
	var token []byte
	get := func(address string) error {
		req, _ := http.NewRequest(http.MethodGet, "http://"+listen+"/v1/addresses/"+address, nil) // the URL is well formed
		req.Header.Set("Authorization", fmt.Sprintf("Bearer %s", token[:max(len(token)-1, 0)]))
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		defer res.Body.Close()
		if _, err = io.Copy(io.Discard, res.Body); res.StatusCode != http.StatusOK {
			err = errors.New(res.Status)
		}
		return err
	}
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		token, _ = os.ReadFile(data + "/token") // it may not be there yet
		if err = get(addresses[0]); err == nil {
			break
		} else if time.Since(start) > time.Minute {
			return 0, 0, err
		}
	}
	if err := get(addresses[0]); err != nil { // the second large entity places the labels
		return 0, 0, err
	}
	times := make([]time.Duration, len(addresses))
	for i, address := range addresses {
		start := time.Now()
		if err := get(address); err != nil {
			return 0, 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2], times[len(times)*99/100], nil
}
