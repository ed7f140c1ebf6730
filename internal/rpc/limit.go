package rpc

import (
	"context"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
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

func (l limiter) intercept(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if bucket := l[CallerOf(ctx).Name]; bucket != nil && isPublic(info.FullMethod) && !bucket.Allow() {
		return nil, status.Errorf(codes.ResourceExhausted, "the limit is %v requests a second for each token", bucket.Limit())
	}
	return handle(ctx, req)
}
