package gpu

// The methods here change which side holds a part of a mirror. Transfers are only queued:
// the host may look at what it fetched once the stager has finished.

// send makes the device's copy of s current.
func (e *Engine) send(m *mirror, s Span) {
	m.change(s, func(part Span, st state) state {
		switch st.holder {
		case onHost:
			e.transfer.upload(m, part)
			st.holder = onBoth
		case allZero:
			e.transfer.flush()
			must(e.driver.Zero(m.address(part.Lo), part.size()))
			st.holder = onDevice
		}
		return st
	})
}

// fetch makes the host's copy of s current.
func (e *Engine) fetch(m *mirror, s Span) {
	m.change(s, func(part Span, st state) state {
		switch st.holder {
		case onDevice:
			e.transfer.download(m, part)
			st.holder = onBoth
			e.version++
		case allZero:
			// The collector has cleared all but temporaries.
			if st.holder = onHost; m.temporary {
				clear(m.bytes(part))
			}
		}
		return st
	})
}

// written records that a kernel writes s.
func (e *Engine) written(m *mirror, s Span) {
	m.change(s, func(_ Span, st state) state { return state{onDevice, st.keeps} })
}

// outdate records that the host's copy of s is the only one. What was fetched from there must have arrived.
func (e *Engine) outdate(m *mirror, s Span) {
	m.change(s, func(_ Span, st state) state {
		if st.holder != onHost {
			if e.version++; m.patches != nil {
				e.placement++
			}
		}
		return state{onHost, st.keeps}
	})
}

// giveBack hands the host the parts of mirrors that part chooses, to read and write.
func (e *Engine) giveBack(mirrors []*mirror, parts func(*mirror) []Span) {
	for _, m := range mirrors {
		for _, s := range parts(m) {
			e.fetch(m, s)
		}
	}
	e.transfer.finish()
	for _, m := range mirrors {
		for _, s := range parts(m) {
			e.outdate(m, s)
		}
	}
}

func whole(m *mirror) []Span { return []Span{m.Span} }

func notKept(m *mirror) (spans []Span) {
	for i, r := range m.runs {
		if r.keeps == 0 && r.holder != onHost {
			spans = append(spans, m.spanOf(i))
		}
	}
	return spans
}
