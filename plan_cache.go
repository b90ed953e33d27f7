package cgdb

import (
	"sync"

	"github.com/cgdb/cgdb/exec"
)

// planCache keeps compiled statements by their text. They never go stale, since they plan again by themselves.
type planCache struct {
	mu       sync.RWMutex
	programs map[string]*exec.Program
	bytes    int
}

// cachedTextBytes bounds the cache by the text in it, to which the size of a program is roughly proportional.
const cachedTextBytes = 128 << 10

func (c *planCache) get(text string) *exec.Program {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.programs[text]
}

func (c *planCache) put(text string, program *exec.Program) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(text) > cachedTextBytes/4 || c.programs[text] != nil {
		return
	}
	if c.programs == nil {
		c.programs = map[string]*exec.Program{}
	}
	c.bytes += len(text)
	for old := range c.programs { // a map's order is random, which is a fair way to choose what to drop
		if c.bytes <= cachedTextBytes {
			break
		}
		c.bytes -= len(old)
		delete(c.programs, old)
	}
	c.programs[text] = program
}
