package bolt

import (
	"context"
	"maps"
	"net"
	"sync"
	"time"
)

// guessInterval is how long a host that has given a wrong password waits for its next answer.
const guessInterval = 200 * time.Millisecond

// throttle slows the guessing of passwords. A right one waits too, or a guesser could hang up on any slow answer.
type throttle struct {
	mu        sync.Mutex
	notBefore map[string]time.Time // by host
}

// admits reports isRight once it is the host's turn, or false if ctx ends first.
func (t *throttle) admits(ctx context.Context, host string, isRight bool) bool {
	for {
		wait := t.takeTurn(host, isRight)
		if wait <= 0 {
			return isRight
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(wait):
		}
	}
}

func (t *throttle) takeTurn(host string, isRight bool) (wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if wait = t.notBefore[host].Sub(now); wait > 0 || isRight {
		return wait
	}
	if t.notBefore == nil {
		t.notBefore = map[string]time.Time{}
	}
	maps.DeleteFunc(t.notBefore, func(_ string, until time.Time) bool { return until.Before(now) })
	t.notBefore[host] = now.Add(guessInterval)
	return 0
}

// hostOf counts all addresses that have no port as one host.
func hostOf(address net.Addr) string {
	host, _, _ := net.SplitHostPort(address.String())
	return host
}
