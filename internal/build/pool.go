package build

import (
	"sync"
	"time"
)

// poolIdle is how long a pool keeps memory that no task uses. It spans the gap
// between two tasks of a stage.
const poolIdle = 100 * time.Millisecond

// Pool lends a stage its working memory, which tasks hand on to each other.
// Unlike a sync.Pool, it never holds more values than were in use at once.
type Pool[T any] struct {
	mu    sync.Mutex
	free  []*T
	timer *time.Timer
}

// Use calls use with a T that is new or holds what an earlier task left.
func (p *Pool[T]) Use(use func(*T) error) error {
	t := p.take()
	defer p.give(t)
	return use(t)
}

func (p *Pool[T]) take() *T {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
	}
	if len(p.free) == 0 {
		return new(T)
	}
	t := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return t
}

func (p *Pool[T]) give(t *T) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, t)
	if p.timer != nil {
		p.timer.Stop()
	}
	p.timer = time.AfterFunc(poolIdle, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.free = nil
	})
}
