// Package join is the stage that works on one hash partition of the txids and
// addresses: it finds the output that each input spends, and names each address
// after its first appearance. What the new blocks lack, it looks up in the
// graph beneath them.
package join

import (
	"context"

	"github.com/assay-btc/assay/internal/build"
	"github.com/assay-btc/assay/internal/hashindex"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

type joiner struct {
	*build.Attempt
	router build.Router
	inbox  shuffle.Inbox
	index  hashindex.Index

	origins   table.Table[build.Origin]
	claims    table.Table[schema.Outpoint]
	sightings table.Table[build.Name]
	first     []uint32 // for each sighting, the first of the same address

	spent      shuffle.Box[schema.Entry]
	names      shuffle.Box[build.Name]
	prevouts   shuffle.Box[schema.Input]
	unresolved shuffle.Box[schema.Outpoint]
}

var joiners build.Pool[joiner]

// Run joins the partition that is the attempt's task.
func Run(ctx context.Context, a *build.Attempt) error {
	return joiners.Use(func(j *joiner) error {
		j.Attempt, j.router = a, a.Router()
		build.Spent.Open(&j.spent, a.Links())
		build.Names.Open(&j.names, a.Links())
		build.Prevouts.Open(&j.prevouts, a.Coins())
		build.Unresolved.Open(&j.unresolved, a.Coins())
		if err := a.Receive(ctx, a.Joins(), &j.inbox); err != nil {
			return err
		}
		if err := j.matchSpends(ctx); err != nil {
			return err
		}
		if err := j.nameAddresses(ctx); err != nil {
			return err
		}
		return a.Send(ctx, a.Links(), &j.spent, &j.names)
	})
}
