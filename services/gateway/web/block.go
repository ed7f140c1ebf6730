package web

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

type blockView struct {
	*assayv1.Block
	First      int
	Pager      pager
	Before     int64 // -1 if there is none, and so is After
	After      int64
	MinersText string
}

func blockPage(r *request) (page, error) {
	first, err := r.number("first")
	if err != nil {
		return page{}, err
	}
	block, err := r.api.GetBlock(r.ctx, &assayv1.GetBlockRequest{Block: r.PathValue("block"), First: int32(first), Summaries: pageRows})
	if err != nil {
		return page{}, err
	}
	s, err := r.api.GetStatus(r.ctx, &assayv1.GetStatusRequest{})
	v := blockView{Block: block, First: first, Pager: r.pagerOf("first", first, len(block.GetTxids())), Before: -1, After: -1, MinersText: printable(block.GetCoinbaseScript())}
	if block.GetHeight() > s.GetFrom() {
		v.Before = block.GetHeight() - 1
	}
	if block.GetHeight() < s.GetHeight() {
		v.After = block.GetHeight() + 1
	}
	return page{Title: fmt.Sprint("Block ", block.GetHeight()), Area: explore, Data: v}, err
}

// printable shows the ASCII in some hexadecimal bytes.
func printable(digits string) string {
	data, _ := hex.DecodeString(digits) // the API wrote them
	var text strings.Builder
	for _, b := range data {
		if b < ' ' || b >= utf8.RuneSelf-1 {
			text.WriteRune('·')
		} else {
			text.WriteByte(b)
		}
	}
	return text.String()
}
