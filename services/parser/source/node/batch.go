package node

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
)

// smallAnswer bounds an answer that holds no block.
const smallAnswer = 32 << 20

type call struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  []any  `json:"params"`
}

func ask(method string, params ...any) call {
	return call{Version: "1.0", Method: method, Params: append([]any{}, params...)}
}

type reply struct {
	ID     *int
	Result json.RawMessage
	Lifted *int
	Error  *failure
}

// batch makes some calls in one request, and returns their replies in order.
func (c *Client) batch(ctx context.Context, limit int64, calls ...call) (replies []reply, err error) {
	err = c.patiently(ctx, func() error {
		replies, err = c.once(ctx, limit, calls...)
		return err
	})
	return replies, err
}

var errNoRPC = refuse("its answer is not what was asked for: is this the RPC port of Bitcoin Core or btcd?")

func (c *Client) once(ctx context.Context, limit int64, calls ...call) ([]reply, error) {
	for i := range calls {
		calls[i].ID = i
	}
	body, err := json.Marshal(calls)
	if err == nil {
		body, err = c.post(ctx, body, limit)
	}
	if err != nil {
		return nil, err
	}
	body, long := lift(body)
	var given []reply
	if err := json.Unmarshal(body, &given); err != nil || len(given) != len(calls) {
		if len(body) == 0 || body[0] == '[' && !json.Valid(body) { // btcd gives no length, so a cut shows only here
			return nil, fmt.Errorf("%w: its answer breaks off", ErrAway)
		}
		return nil, errNoRPC
	}
	replies := make([]reply, len(calls))
	for _, r := range given {
		if r.Error != nil && errors.Is(r.Error, ErrAway) {
			return nil, fmt.Errorf("%w: %w", ErrAway, r.Error)
		}
		if r.ID == nil || uint(*r.ID) >= uint(len(calls)) || replies[*r.ID].ID != nil {
			return nil, errNoRPC
		}
		if r.Lifted != nil && uint(*r.Lifted) < uint(len(long)) {
			r.Result = long[*r.Lifted]
		}
		replies[*r.ID] = r
	}
	return replies, nil
}

// lift takes out the results that are plain strings, and leaves "lifted":N for
// the Nth. encoding/json would spend longer on a block's hex than the parser
// does on the block.
func lift(body []byte) (rest []byte, lifted [][]byte) {
	const key = `"result":`
	for {
		before, after, ok := bytes.Cut(body, []byte(key+`"`))
		text, after, closed := bytes.Cut(after, []byte(`"`))
		if !ok || !closed || bytes.IndexByte(text, '\\') >= 0 {
			if rest == nil {
				return body, nil
			}
			return append(rest, body...), lifted
		}
		rest = strconv.AppendInt(append(append(rest, before...), `"lifted":`...), int64(len(lifted)), 10)
		lifted, body = append(lifted, body[len(before)+len(key):][:len(text)+2]), after
	}
}

// into decodes the result.
func (r *reply) into(result any) error {
	if r.Error != nil {
		return r.Error
	}
	if json.Unmarshal(r.Result, result) != nil {
		return errNoRPC
	}
	return nil
}

// bytes decodes, in place, a result that is in hex.
func (r *reply) bytes() ([]byte, error) {
	if r.Error != nil {
		return nil, r.Error
	}
	digits := bytes.Trim(r.Result, `"`)
	n, err := hex.Decode(digits, digits)
	if err != nil {
		return nil, errNoRPC
	}
	return digits[:n:n], nil
}
