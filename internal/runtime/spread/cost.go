package spread

// This file estimates the time that a plan would take.

// price counts the bytes that the members lack for a plan.
func (c *Call) price(d *directory, j *job, p *plan) int64 {
	bytes := p.merged
	for i := range j.arrays {
		lacking := c.priceOf(d, j, p, i)
		if lookups := c.lookupsIn(j, p, i); lookups > 0 && lookups <= distantShare*float64(lacking) {
			lacking = int64(lookups)
		}
		bytes += lacking
	}
	return bytes
}

func (c *Call) priceOf(d *directory, j *job, p *plan, array int) (bytes int64) {
	for k := range p.parts {
		member := p.parts[k].member
		j.arrays[array].inOrder(p.parts[k].uses[array].needed, func(s segment) {
			d.each(s.span, func(r run) {
				if !r.holders.has(member) && (r.source == fromHome || r.source == fromHost && c.hasDevices()) {
					bytes += r.size()
				}
			})
		})
	}
	return bytes
}

func (c *Call) isMinor(j *job) bool {
	return !j.Kernel.Irregular && j.Work() < max(minorWork, minorShare*c.largestWork)
}

func (c *Call) cost(d *directory, j *job, p *plan) float64 {
	cost := float64(c.price(d, j, p)+p.scattered) + c.costOfWork(j, p.share)
	if p.isSplit() || p.cut.kind == onOne && c.world != nil {
		cost += messageBytes
	}
	if c.hasDevices() && p.widest >= wideBytes && c.isMinor(j) {
		// A loop down a column must not make one device find room for the whole grid.
		cost += wideWeight * float64(p.widest)
	}
	return cost
}

func (c *Call) costOfWork(j *job, share float64) float64 {
	// A few indices more or less must not outweigh a difference in bytes.
	const evenEnough = 1.07
	work := j.Work() * max(share, evenEnough/float64(c.Size()))
	if c.isMinor(j) {
		return work * bytesPerMinorOperation
	}
	return work * bytesPerOperation
}
