package bolt

import (
	"net"
	"slices"
	"sync"
)

const lobbySize = 256

// lobby holds the connections that have not logged on. When it is full, a newcomer displaces the oldest connection of
// the host that has the most. So strangers cannot keep out a client with the password, which needs only a moment.
type lobby struct {
	mu      sync.Mutex
	waiting []*visitor // oldest first
}

type visitor struct {
	host   string
	hangUp func()
}

func (l *lobby) enter(address net.Addr, hangUp func()) (leave func()) {
	newcomer := &visitor{hostOf(address), hangUp}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting) == lobbySize {
		displaced := l.oldestOfBusiestHost()
		displaced.hangUp()
		l.remove(displaced)
	}
	l.waiting = append(l.waiting, newcomer)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.remove(newcomer)
	}
}

func (l *lobby) oldestOfBusiestHost() *visitor {
	counts := map[string]int{}
	for _, v := range l.waiting {
		counts[v.host]++
	}
	return slices.MaxFunc(l.waiting, func(a, b *visitor) int { return counts[a.host] - counts[b.host] }) // the first of equals
}

func (l *lobby) remove(v *visitor) {
	l.waiting = slices.DeleteFunc(l.waiting, func(other *visitor) bool { return other == v })
}
