package ensemble

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A progress is a bar on the last line of a terminal. Without one it does nothing, and it minds no error.
type progress struct {
	terminal io.Writer
	results  []Result
	start    time.Time
	ticker   *time.Ticker
	shown    bool
}

func newProgress(terminal io.Writer, results []Result) *progress {
	p := &progress{terminal: terminal, results: results, start: time.Now()}
	if terminal != nil {
		p.ticker = time.NewTicker(time.Second / 5)
		p.draw()
	}
	return p
}

func (p *progress) ticks() <-chan time.Time {
	if p.ticker == nil {
		return nil
	}
	return p.ticker.C
}

const eraseLine = "\r\x1b[K"

func (p *progress) draw() {
	_, _ = io.WriteString(p.terminal, eraseLine+describeProgress(countResults(p.results), time.Since(p.start)))
	p.shown = true
}

func describeProgress(c counts, taken time.Duration) string {
	const width = 24
	filled := width * c.finished / c.all
	text := fmt.Sprintf("[%s%s] %d/%d", strings.Repeat("#", filled), strings.Repeat(".", width-filled), c.finished, c.all)
	if c.failed > 0 {
		text += fmt.Sprintf(", %d failed", c.failed)
	}
	if ran := c.finished - c.resumed; ran > 0 {
		text += fmt.Sprintf(", about %v left", (taken / time.Duration(ran) * time.Duration(c.all-c.finished)).Round(time.Second))
	}
	return text
}

func (p *progress) erase() {
	if p.shown {
		_, _ = io.WriteString(p.terminal, eraseLine)
	}
	p.shown = false
}

func (p *progress) close() {
	if p.erase(); p.ticker != nil {
		p.ticker.Stop()
	}
}
