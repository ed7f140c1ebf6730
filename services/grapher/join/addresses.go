package join

import (
	"bytes"
	"context"

	"github.com/btcsuite/btcd/chaincfg/v2"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/script"
	"github.com/assay-btc/assay/services/detector/coinjoin"
)

func (j *joiner) findSighting(hash uint64, key []byte) (row, slot int) {
	return j.index.Find(hash, func(row int) bool { return bytes.Equal(j.sightings.Blob(row), key) })
}

// nameAddresses tells each range the names of the addresses that it was not
// the first to see. Sightings come in order of position.
func (j *joiner) nameAddresses(ctx context.Context) error {
	if err := build.Sightings.Take(&j.inbox, j.Task, &j.sightings); err != nil {
		return err
	}
	sightings := j.sightings.Rows
	j.index.Reset(len(sightings))
	j.first = j.first[:0]
	seed := j.Base.Seed
	j.index.Each(len(sightings), func(i int) uint64 { return seed.OfKey(j.sightings.Blob(i)) }, j.sightings.Touch, func(i int, hash uint64) {
		row, slot := j.findSighting(hash, j.sightings.Blob(i))
		if row < 0 {
			row = i
			j.index.Set(slot, hash, i)
		}
		j.first = append(j.first, uint32(row))
	})
	older, err := j.olderNames(ctx)
	if err != nil {
		return err
	}
	name := func(row int) schema.Pos {
		if older != nil && older[row] != 0 {
			return older[row]
		}
		return sightings[row].Pos
	}
	for i, s := range sightings {
		if address := name(int(j.first[i])); address != s.Pos {
			j.names.Add(j.router.Range(s.Pos), build.Name{Pos: address, Local: s.Local})
		}
	}
	for _, address := range coinjoin.CoordinatorAddresses {
		key, err := script.ParseAddress(address, &chaincfg.MainNetParams)
		if err != nil {
			return err
		}
		if row, _ := j.findSighting(seed.OfKey(key), key); row >= 0 {
			j.Result.Coordinators = append(j.Result.Coordinators, uint64(name(row)))
		}
	}
	return nil
}

// olderNames gives, for each first sighting, the address's name in the graph
// beneath the layer, or 0. It is nil if that graph is empty.
func (j *joiner) olderNames(ctx context.Context) ([]schema.Pos, error) {
	if j.Base.Empty() {
		return nil, nil
	}
	var keys [][]byte
	var rows []int
	for i, first := range j.first {
		if int(first) == i {
			keys, rows = append(keys, j.sightings.Blob(i)), append(rows, i)
		}
	}
	found, err := j.View.FindAddresses(ctx, keys)
	older := make([]schema.Pos, len(j.first))
	for k, address := range found {
		older[rows[k]] = address
	}
	return older, err
}
