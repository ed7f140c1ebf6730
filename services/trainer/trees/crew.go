package trees

import (
	"runtime"
	"sync/atomic"

	"github.com/assay-btc/assay/internal/parallel"
)

// crew shares out tasks of a few microseconds. Waking a thread takes longer
// than that, so its helpers poll, for as long as one tree grows.
type crew struct {
	job       atomic.Pointer[job]
	dismissed atomic.Bool
}

type job struct {
	tasks      int32
	do         func(task int)
	next, done atomic.Int32
	caught     parallel.Catcher
}

func newCrew(threads int) *crew {
	c := new(crew)
	c.job.Store(new(job))
	for range min(threads, runtime.GOMAXPROCS(0)) - 1 {
		go poll(func() bool {
			c.job.Load().work()
			return c.dismissed.Load()
		})
	}
	return c
}

func (c *crew) dismiss() { c.dismissed.Store(true) }

// each returns when all the tasks are done.
func (c *crew) each(tasks int, do func(task int)) {
	j := &job{tasks: int32(tasks), do: do}
	c.job.Store(j)
	j.work()
	poll(func() bool { return j.done.Load() == j.tasks })
	j.caught.Raise()
}

func (j *job) work() {
	for j.next.Load() < j.tasks {
		if task := j.next.Add(1) - 1; task < j.tasks {
			j.caught.Try(func() { j.do(int(task)) })
			j.done.Add(1)
		}
	}
}

func poll(done func() bool) {
	for i := 1; !done(); i++ {
		if i%1024 == 0 {
			runtime.Gosched()
		}
	}
}
