package nonces

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/btcsuite/btcd/chainhash/v2"

	"github.com/assay-btc/assay/internal/network"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/sheet"
)

// maxFile holds three million headers as text.
const maxFile = 512 << 20

var headerLayout = sheet.Layout{
	Columns: [][]string{{"header", "block header", "headers", "header hex", "raw header", "hex", "raw"}},
	IsKey:   func(cell string) bool { return len(cell) > 100 && !strings.Contains(cell, " ") },
}

// readFile gives a file's headers end to end.
func readFile(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("name a file of headers; to study a folder of blocks, scan it and name nothing")
	case info.Size() > maxFile:
		return nil, fmt.Errorf("a file of headers has at most %d MiB", maxFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// A header's version or its link has a zero byte, which text never has.
	if _, notText := sheet.Text(data[:min(len(data), schema.HeaderSize)]); notText == nil {
		if data, err = fromText(data); err != nil {
			return nil, err
		}
	}
	switch {
	case len(data) == 0:
		return nil, errors.New("it has no headers, which are 80 bytes or 160 hexadecimal digits each")
	case len(data) > schema.HeaderSize && network.ByMagic(network.Magic(data)) != nil:
		return nil, errors.New("it has whole blocks; scan it, and name no file")
	case len(data)%schema.HeaderSize != 0:
		return nil, fmt.Errorf("it is cut short or is not headers: %d bytes are left over after %d headers of 80", len(data)%schema.HeaderSize, len(data)/schema.HeaderSize)
	}
	return data, nil
}

// fromText takes digits in lines of any length, or a table with a column of headers.
func fromText(data []byte) (raw []byte, err error) {
	if raw, err := hex.AppendDecode(nil, bytes.Join(bytes.Fields(data), nil)); err == nil {
		return raw, nil
	}
	t, err := sheet.Parse(data, headerLayout)
	if err != nil {
		return nil, err
	}
	for _, row := range t.Rows {
		cell := strings.TrimPrefix(strings.ToLower(t.Cell(row, "header")), "0x")
		if raw, err = hex.AppendDecode(raw, []byte(cell)); err != nil || cell == "" || len(raw)%schema.HeaderSize != 0 {
			return nil, fmt.Errorf("line %d: a header is 160 hexadecimal digits", row.Line)
		}
	}
	return raw, nil
}

// link checks that each header follows the one before. It lets pass, as not
// linked, headers in order of time of which none does: a sample of a chain, or
// a control whose nonces have been replaced.
func link(raw []byte) (h *Headers, linked bool, err error) {
	const genesisTime, day = 1231006505, 24 * 60 * 60
	h = &Headers{From: -1}
	var breaks, firstBreak int
	var latest int64
	inOrder := true
	for i := 0; len(raw) > 0; i, raw = i+1, raw[schema.HeaderSize:] {
		h.add(raw[:schema.HeaderSize], chainhash.DoubleHashH(raw[:schema.HeaderSize]))
		switch previous := chainhash.Hash(raw[4:]); {
		case i == 0 && previous == chainhash.Hash{}:
			h.From = 0
		case i == 0 && network.ByGenesis(previous) != nil:
			h.From = 1
		case i > 0 && previous != h.Hashes[i-1]:
			if breaks++; breaks == 1 {
				firstBreak = i
			}
		}
		latest = max(latest, h.Times[i])
		inOrder = inOrder && h.Times[i] >= max(genesisTime, latest-day)
	}
	if breaks > 0 && (breaks < len(h.Times)-1 || !inOrder || latest == h.Times[0]) {
		return nil, false, fmt.Errorf("header %d does not follow header %d; give consecutive headers of one chain, oldest first", firstBreak+1, firstBreak)
	}
	return h, breaks == 0, nil
}

// fromFile reads a file. From is its first height if it does not tell that
// itself, and otherwise a limit, as to is.
func fromFile(path string, from, to *int64) (h *Headers, note string, err error) {
	raw, err := readFile(path)
	if err != nil {
		return nil, "", err
	}
	h, linked, err := link(raw)
	switch {
	case err != nil:
		return nil, "", err
	case !linked:
		h.From, note = -1, "No header follows the one before it, so these are not a chain, and have no heights."
	case h.From < 0 && from == nil:
		note = "The file does not tell its heights; give the first with --from."
	case h.From < 0:
		h.From = *from
	}
	if h.From < 0 {
		if to != nil {
			err = errors.New("--to needs heights. " + note)
		}
		return h, note, err
	}
	start, end := int64(0), int64(len(h.Times))
	if from != nil {
		start = max(start, *from-h.From)
	}
	if to != nil {
		end = min(end, *to-h.From+1)
	}
	if start >= end {
		return nil, "", fmt.Errorf("it has only blocks %d to %d", h.From, *h.height(len(h.Times) - 1))
	}
	return &Headers{From: h.From + start, Nonces: h.Nonces[start:end], Times: h.Times[start:end], Hashes: h.Hashes[start:end]}, "", nil
}
