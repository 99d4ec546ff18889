package spread

import (
	"github.com/sinter-go/sinter/internal/runtime/memory"
)

// This file brings bytes from the members to the host.

// bring gives the host the present values of some memory. An agreement comes first unless there is nothing to move and it is only forHost.
func (c *Call) bring(why occasion, wanted spans) {
	stale := c.staleIn(wanted)
	if ranks := c.world != nil; len(stale) > 0 || why != forHost {
		if c.agree(why, c.digestOfRuns(stale)); !c.isRunning() {
			return
		} else if ranks && c.world == nil {
			// The ranks have parted, each with everything.
			c.bring(why, wanted)
			return
		}
	}
	c.gather(stale)
	if c.clearOnHost(wanted); c.world == nil && (c.trouble.exists() || c.isStopped()) {
		c.agree(forResults, 0)
	}
}

// staleIn returns the runs that some host lacks.
func (c *Call) staleIn(memory spans) (stale []run) {
	for _, s := range memory {
		c.directory.each(s, func(r run) {
			if r.source == fromHome {
				stale = append(stale, r)
			}
		})
	}
	return stale
}

// gather brings runs from their homes to every host.
func (c *Call) gather(stale []run) {
	var moves []move
	held := make([][]span, len(c.members))
	for _, r := range stale {
		if holder := int(r.home); c.world == nil {
			held[holder] = append(held[holder], r.span)
			continue
		} else if r.holders.has(c.first) {
			held[0] = append(held[0], r.span)
		}
		for to := range c.Size() {
			if r.holders.has(to) {
				continue
			} else if c.Between.Add(r.size()); to == c.first || int(r.home) == c.first {
				moves = append(moves, move{r, to})
			}
		}
	}
	for i, list := range held {
		if len(list) > 0 {
			c.members[i].fetch(list, false)
			defer c.members[i].fetched()
		}
	}
	if len(moves) > 0 {
		c.members[0].fetched()
		sortMoves(moves)
		c.world.Run(c.streamsOf(moves))
	}
	for _, r := range stale {
		c.directory.update(r.span, func(r run) state {
			r.source = fromHost
			return r.state
		})
	}
}

// clearOnHost gives the host the zeros of new arrays.
func (c *Call) clearOnHost(wanted spans) {
	for _, s := range wanted {
		c.directory.update(s, func(r run) state {
			if r.source == fromNowhere {
				if r.source, r.compared = fromHost, true; r.origin.dirty {
					memory.Discard(r.bytes())
				}
			}
			return r.state
		})
	}
}
