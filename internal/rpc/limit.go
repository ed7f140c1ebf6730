package rpc

import (
	"context"
	"fmt"

	"golang.org/x/time/rate"
)

// limiter gives each person's token a rate of its own. The map never changes.
type limiter map[string]*rate.Limiter

func newLimiter(tokens Tokens, perSecond int) limiter {
	l := limiter{}
	for _, c := range tokens {
		if perSecond > 0 && !c.Local && c.Role != Service {
			l[c.Name] = rate.NewLimiter(rate.Limit(perSecond), 2*perSecond)
		}
	}
	return l
}

// Limit implements ratelimit.Limiter.
func (l limiter) Limit(ctx context.Context) error {
	if bucket := l[CallerOf(ctx).Name]; bucket != nil && !bucket.Allow() {
		return fmt.Errorf("the limit is %v requests a second for each token", bucket.Limit())
	}
	return nil
}
