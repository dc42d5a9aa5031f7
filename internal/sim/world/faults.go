package world

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// blame ties each injected fault to the invocation that it struck, so that it excuses no other failure.
type blame struct {
	struck map[wire.Caller][]time.Time
	// provoked says, by execution, whether a fault struck the last of its invocations that failed.
	provoked map[string]bool
}

func (b *blame) strike(x wire.Exchange) {
	if b.struck == nil {
		b.struck = map[wire.Caller][]time.Time{}
	}
	b.struck[x.Caller] = append(b.struck[x.Caller], x.Time)
}

func (b *blame) explains(run lambda.Invocation) bool {
	for _, at := range b.struck[run.Caller] {
		if !at.Before(run.Start) && !at.After(run.Start.Add(run.Duration)) {
			return true
		}
	}
	return false
}

func (b *blame) failed(run lambda.Invocation) {
	if b.provoked == nil {
		b.provoked = map[string]bool{}
	}
	b.provoked[run.Caller.Execution] = b.explains(run)
}

// lastStruck gives the time of each execution's last fault.
func (b *blame) lastStruck() map[string]time.Time {
	last := map[string]time.Time{}
	for caller, times := range b.struck {
		if at := times[len(times)-1]; at.After(last[caller.Execution]) {
			last[caller.Execution] = at
		}
	}
	return last
}
