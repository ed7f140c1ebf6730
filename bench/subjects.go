//go:build linux

package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/btcsuite/btcd/wire/v2"

	"github.com/assay-btc/assay/internal/block"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/parser/source"
)

// subjects are the values of the features' $names on one input.
type subjects map[string][]string

// Of the addresses that are drawn, a third is looked up and counts as licit, a third is listed as scams and a third screened.
const drawnAddresses, drawnBlocks, busiest = 6000, 100, 10

// drawSubjects draws them from a scanned chain, through its API.
func (l *lab) drawSubjects(client assayv1.GatewayServiceClient, c *chain) (subjects, error) {
	ctx, random := context.Background(), rand.New(rand.NewPCG(l.seed, 1))
	about := subjects{"recent": {fmt.Sprint(c.Blocks[len(c.Blocks)-max(len(c.Blocks)/l.part, min(len(c.Blocks), 8))].Height)}}
	var txids []string
	for _, i := range random.Perm(len(c.Blocks))[:min(len(c.Blocks), drawnBlocks)] {
		height := fmt.Sprint(c.Blocks[i].Height)
		b, err := client.GetBlock(ctx, &assayv1.GetBlockRequest{Block: height})
		if err != nil {
			return nil, err
		}
		about["height"], txids = append(about["height"], height), append(txids, b.GetTxids()[1:]...)
	}
	shuffle(random, txids)
	uses, payees := map[string]int{}, map[string]string{}
	for ; len(uses) < drawnAddresses && len(txids) > lookUps; txids = txids[1:] {
		tx, err := client.GetTransaction(ctx, &assayv1.GetTransactionRequest{Txid: txids[0]})
		if err != nil {
			return nil, err
		}
		for _, out := range tx.GetOutputs()[:min(len(tx.GetOutputs()), 3)] {
			if uses[out.GetAddress()]++; out.GetAddress() != "" {
				payees[tx.GetInputs()[0].GetAddress()] = out.GetAddress()
			}
		}
	}
	delete(uses, "")
	addresses := slices.Sorted(maps.Keys(uses))
	shuffle(random, addresses)
	third := len(addresses) / 3
	if third < busiest {
		return nil, fmt.Errorf("%d transactions are too few", c.txs)
	}
	about["txid"], about["address"] = txids[:lookUps], slices.Clone(addresses[:third])
	err := cmp.Or(l.addList(about, "licit", addresses[:third]), l.addList(about, "listed", addresses[third:2*third]), l.addList(about, "screened", addresses[2*third:]), l.addTransactions(about, c))
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(addresses, func(a, b string) int { return uses[b] - uses[a] })
	about["busy"] = addresses[:busiest]
	if i := slices.IndexFunc(addresses, func(a string) bool { return payees[a] != "" && payees[a] != a }); i >= 0 {
		about["origin"], about["end"], about["payee"] = addresses[i:i+1], addresses[i:i+1], []string{payees[addresses[i]]}
	}
	for _, address := range addresses[:min(len(addresses), lookUps)] {
		e, err := client.GetEntity(ctx, &assayv1.GetEntityRequest{Address: address, Limit: new(int32(assayv1.MaxPage)), Totals: new(false)})
		if err != nil {
			return nil, err
		}
		if members := e.GetMembers(); len(members) > len(about["kin"])+1 {
			about["member"], about["kin"] = members[:1], members[1:]
		}
	}
	shuffle(random, about["kin"])
	return about, nil
}

// addFindings names a finding of each kind whose details are timed.
func addFindings(client assayv1.GatewayServiceClient, about subjects) error {
	for name, kind := range map[string]string{"mixer": "mixer", "peel": "peel-chain"} {
		found, err := client.ListFindings(context.Background(), &assayv1.ListFindingsRequest{Kind: kind, Limit: 1, Brief: true})
		if err != nil {
			return err
		}
		for _, f := range found.GetFindings() {
			about[name] = []string{f.GetId()}
		}
	}
	return nil
}

func shuffle(random *rand.Rand, s []string) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// addList gives addresses as a JSON array, and as a file.
func (l *lab) addList(about subjects, name string, addresses []string) error {
	path := filepath.Join(l.own, name+".txt")
	array, err := json.Marshal(addresses)
	about[name], about[name+"File"] = []string{string(array)}, []string{path}
	return errors.Join(err, os.WriteFile(path, []byte(strings.Join(addresses, "\n")), 0o600))
}

// addTransactions writes those of the last block to a file, in hexadecimal.
func (l *lab) addTransactions(about subjects, c *chain) error {
	reader, err := source.Open(c.Dir)
	if err != nil {
		return err
	}
	defer reader.Close()
	var b block.Block
	var msg wire.MsgBlock
	if err = reader.Block(c.Blocks[len(c.Blocks)-1], &b); err == nil {
		err = msg.Deserialize(bytes.NewReader(b.Raw))
	}
	var lines bytes.Buffer
	for _, tx := range msg.Transactions {
		err = errors.Join(err, tx.Serialize(hex.NewEncoder(&lines)), lines.WriteByte('\n'))
	}
	about["transactions"] = []string{filepath.Join(l.own, "transactions.txt")}
	return errors.Join(err, os.WriteFile(about["transactions"][0], lines.Bytes(), 0o600))
}
