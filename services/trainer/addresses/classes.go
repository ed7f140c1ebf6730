package addresses

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/services/trainer/dataset"
	"github.com/assay-btc/assay/services/trainer/evaluate"
)

const (
	// The most addresses to take from one party, or else the largest few would be all that is learned.
	perCategoryParty, perOwner = 10, 100
	maxOwners                  = 500
)

// stock is the addresses of one class and one party, those that bear a label first.
type stock struct {
	party        schema.Pos
	listed, rest []schema.Pos
}

// Classes implements rows.Labelled. Categories have their parties as groups.
func (l *Labelled) Classes(ctx context.Context) (s *dataset.Set, notes []string, err error) {
	var all []holding
	err = l.Read(ctx, func(v *graph.View) (err error) {
		all, err = holdings(ctx, v, l.labels)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	stocks := l.stocks(all)
	classes, notes, err := l.choose(stocks)
	if err != nil {
		return nil, nil, err
	}
	notes = append(notes, l.ChainNotes()...)
	if l.owners {
		notes = append(notes, "The confidence holds among the owners that it knows. One that nobody has labelled may be taken, confidently, for one with like habits.")
	}
	if l.owners && l.has(Entity) {
		notes = append(notes, "All addresses of an entity share its features, so those give the owner away. The figures then show little that `assay entity` does not.")
	}
	if l.has(Graph) {
		notes = append(notes, "The graph features take a pass over the whole graph, so the first prediction of each process and after each new block is slow.")
	}
	s, err = l.sample(ctx, classes, stocks)
	return s, notes, err
}

// classOf is "" for a claim that gives none.
func (l *Labelled) classOf(c claim) string {
	switch asked := l.request.GetCategory(); {
	case l.owners:
		return c.owner
	case asked != "" && c.category != "" && string(c.category) != asked:
		return "not " + asked
	}
	return string(c.category)
}

func (l *Labelled) stocks(all []holding) map[string][]*stock {
	type key struct {
		class string
		party schema.Pos
	}
	stocks, found := map[string][]*stock{}, map[key]*stock{}
	for i, party := range parties(all) {
		k := key{l.classOf(all[i].claim), party}
		if l.owners {
			k.party = 0
		}
		if k.class == "" || len(all[i].addresses) == 0 {
			continue
		}
		if found[k] == nil {
			found[k] = &stock{party: k.party}
			stocks[k.class] = append(stocks[k.class], found[k])
		}
		if s := found[k]; all[i].listed {
			s.listed = append(s.listed, all[i].addresses...)
		} else {
			s.rest = append(s.rest, all[i].addresses...)
		}
	}
	return stocks
}

// choose gives the classes that can be learned, in order.
func (l *Labelled) choose(stocks map[string][]*stock) (classes, notes []string, err error) {
	classes = slices.Sorted(maps.Keys(stocks))
	if l.owners && len(classes) > maxOwners {
		size := func(class string) int { return len(stocks[class][0].listed) + len(stocks[class][0].rest) }
		slices.SortStableFunc(classes, func(a, b string) int { return size(b) - size(a) })
		notes = append(notes, fmt.Sprintf("Of %d owners, it knows the %d that have most addresses.", len(classes), maxOwners))
		return slices.Sorted(slices.Values(classes[:maxOwners])), notes, nil
	}
	if l.owners {
		if len(classes) < 2 {
			err = fmt.Errorf("%w: they name %d owners of this graph's addresses, and a model needs 2; see `assay labels import`", evaluate.ErrTooFewLabels, len(classes))
		}
		return classes, nil, err
	}
	few := func(class string) bool { return len(stocks[class]) < minOwners }
	if rare := slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !few(class) }); len(rare) > 0 {
		notes = append(notes, fmt.Sprintf("These categories have fewer than %d owners, and are left out: %s.", minOwners, strings.Join(rare, ", ")))
	}
	if asked := l.request.GetCategory(); asked != "" {
		classes = []string{"not " + asked, asked}
	}
	if classes = slices.DeleteFunc(classes, few); len(classes) < 2 {
		err = fmt.Errorf("%w: two classes need at least %d owners each among this graph's addresses, and only %q has them; see `assay labels import`", evaluate.ErrTooFewLabels, minOwners, classes)
	}
	return classes, notes, err
}

// sample takes some addresses of each stock, and then an even share of each class if those are too many.
func (l *Labelled) sample(ctx context.Context, classes []string, stocks map[string][]*stock) (*dataset.Set, error) {
	type row struct {
		class int32
		party schema.Pos
	}
	random, most := rand.New(rand.NewPCG(l.request.GetSeed(), 5)), perCategoryParty
	if l.owners {
		most = perOwner
	}
	pick := func(from []schema.Pos, n int) []schema.Pos {
		for i := 0; i < n && n < len(from); i++ {
			j := i + random.IntN(len(from)-i)
			from[i], from[j] = from[j], from[i]
		}
		return from[:min(n, len(from))]
	}
	picked, about := make([][]schema.Pos, len(classes)), map[uint64]row{}
	for c, class := range classes {
		for _, s := range stocks[class] {
			listed := pick(s.listed, most)
			for _, a := range slices.Concat(listed, pick(s.rest, most-len(listed))) {
				picked[c], about[uint64(a)] = append(picked[c], a), row{int32(c), s.party}
			}
		}
	}
	slices.SortStableFunc(picked, func(a, b []schema.Pos) int { return cmp.Compare(len(a), len(b)) })
	var keys []uint64
	for c, some := range picked {
		for _, a := range pick(some, (int(l.request.GetMaxRows())-len(keys))/(len(picked)-c)) {
			keys = append(keys, uint64(a))
		}
	}
	slices.Sort(keys)
	keys, err := l.printable(ctx, keys)
	s := &dataset.Set{Keys: keys, Classes: classes}
	for _, key := range keys {
		s.Y, s.Steps = append(s.Y, about[key].class), append(s.Steps, int32(schema.Pos(key).Height()))
		if !l.owners {
			s.Groups = append(s.Groups, uint64(about[key].party))
		}
	}
	return s, err
}
