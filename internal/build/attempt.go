package build

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/assay-btc/assay/internal/graph"
	"github.com/assay-btc/assay/internal/schema"
	"github.com/assay-btc/assay/internal/shards"
	"github.com/assay-btc/assay/internal/shuffle"
	"github.com/assay-btc/assay/internal/table"
)

// Attempt is one try at a task. All that it writes carries its own name, and
// nothing reads that until its Result is committed, so any attempt may die or
// run late and do no harm.
type Attempt struct {
	*Build
	Task int
	// View reads the graph beneath the new layer.
	View   *graph.View
	Result Result
	// Progress is for a stage of one task to say how far it is. It is cheap to call.
	Progress func(done, total int64, unit string)

	unsynced map[int]bool
	output   *output
	tallying sync.Mutex
}

// Attempt starts a try at a task.
func (b *Build) Attempt(task int, set shards.Set) *Attempt {
	return &Attempt{
		Build: b, Task: task, View: &graph.View{Manifest: b.Base, Set: set},
		Result:   Result{Attempt: b.ID + "/" + NewID(), Files: map[string]int{}},
		Progress: func(int64, int64, string) {}, unsynced: map[int]bool{},
	}
}

// output is the memory in which an attempt encodes what it writes.
type output struct {
	encoder table.Encoder
	post    Post
}

var outputs Pool[output]

// Work runs a stage's logic on the attempt, which can write only meanwhile.
func (a *Attempt) Work(logic func() error) error {
	return outputs.Use(func(o *output) error {
		a.output = o
		defer func() { a.output = nil }()
		return logic()
	})
}

func (a *Attempt) put(ctx context.Context, shard int, place int64, name string, rows table.Raw) error {
	a.unsynced[shard] = true
	name = a.Base.TableName(a.Result.Attempt, place, name)
	return shards.Blame(shard, a.View.Set(shard).Put(ctx, a.ID, name, a.output.encoder.Encode(name, rows)))
}

// PutSegment stores the tables of a range that belong to one writer.
func (a *Attempt) PutSegment(ctx context.Context, r int, c *graph.Contents, writer schema.Writer) error {
	for _, t := range c.Tables() {
		if t.Writer == writer {
			if err := a.put(ctx, a.Ranges[r].Shard, a.Ranges[r].From, t.Name, t.Raw()); err != nil {
				return err
			}
		}
	}
	return nil
}

// PutRun stores a run of the partition that is this task.
func (a *Attempt) PutRun(ctx context.Context, name string, rows table.Raw) error {
	return a.put(ctx, (a.FirstShard+a.Task)%a.Base.Shards, int64(a.Task), name, rows)
}

// Sync makes the tables durable. It must come before the commit.
func (a *Attempt) Sync(ctx context.Context) error {
	for shard := range a.unsynced {
		if err := a.View.Set(shard).Sync(ctx, a.Base.ID); err != nil {
			return shards.Blame(shard, err)
		}
	}
	return nil
}

// Send writes the boxes to a channel and empties them.
func (a *Attempt) Send(ctx context.Context, c shuffle.Channel, boxes ...shuffle.Packer) error {
	a.output.post.Reserve(a, c)
	return a.output.post.Send(ctx, boxes...)
}

// Post is Attempt.Send in two steps, for Turns: files are reserved in order, and sent side by side.
type Post struct {
	sender  shuffle.Sender
	set     shards.Set
	channel shuffle.Channel
	file    string
}

// Reserve takes an attempt's next file in a channel, which must then be sent.
func (p *Post) Reserve(a *Attempt, c shuffle.Channel) {
	p.set, p.channel, p.file = a.View.Set, c, a.Result.file(a.Result.Files[c.Name])
	a.Result.Files[c.Name]++
}

// Send writes the boxes as the reserved file, and empties them.
func (p *Post) Send(ctx context.Context, boxes ...shuffle.Packer) error {
	return p.sender.Send(ctx, p.set, p.channel, p.file, boxes...)
}

// Tally adds a stage's counts to the result, and gives them as a box for the
// Runs channel. It is safe for concurrent use.
func (a *Attempt) Tally(ledger schema.Ledger) shuffle.Packer {
	a.tallying.Lock()
	defer a.tallying.Unlock()
	tallies := new(Outlet[schema.Tally])
	Tallies.Open(tallies, a.Build)
	for _, t := range ledger {
		tallies.Emit(uint64(t.Block), t)
		a.Result.Counts.Add(t.Counts, 1)
	}
	return tallies
}

func (r *Result) file(n int) string {
	_, name, _ := strings.Cut(r.Attempt, "/")
	return fmt.Sprintf("%s-%d", name, n)
}

func (r *Result) files(c shuffle.Channel) []string {
	files := make([]string, r.Files[c.Name])
	for i := range files {
		files[i] = r.file(i)
	}
	return files
}

// Files lists what committed attempts sent to a channel, in order of stage and task.
func (b *Build) Files(c shuffle.Channel) (files []string) {
	for _, stage := range b.Kind.Before("") {
		for i := range b.Results[stage] {
			files = append(files, b.Results[stage][i].files(c)...)
		}
	}
	return files
}

// Receive gathers the bucket of a channel that is this task.
func (a *Attempt) Receive(ctx context.Context, c shuffle.Channel, in *shuffle.Inbox) error {
	return in.Gather(ctx, a.View.Set, c, a.Task, a.Files(c))
}

// ReceiveDraft gathers what Parse left for Link of one range.
func (a *Attempt) ReceiveDraft(ctx context.Context, r int, in *shuffle.Inbox) error {
	return in.Gather(ctx, a.View.Set, a.Drafts(r), 0, a.Results[Parse][r].files(a.Drafts(r)))
}

// EachRange calls do for each range of the bucket that is this task.
func (a *Attempt) EachRange(do func(r int) error) error {
	for r, end := a.Links().SlotsOf(a.Task); r < end; r++ {
		if err := do(r); err != nil {
			return err
		}
	}
	return nil
}

// BadBlock is a block that cannot be read, or that breaks a rule which the
// graph depends on. Trying again cannot help.
type BadBlock struct {
	Height int64
	Err    error
}

func (e *BadBlock) Error() string { return e.Err.Error() }

// BadInput reports an input that cannot spend what it names.
func BadInput(input schema.Pos, cause string) error {
	return &BadBlock{input.Height(), fmt.Errorf("input %d of block %d %s", input.Ordinal(), input.Height(), cause)}
}

// The causes of BadInput.
const (
	NoSuchOutput = "names an output that its transaction does not have"
	DoubleSpend  = "spends an output that is already spent"
)
