package autoscaling

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// pastState is how a group was described until some moment.
type pastState struct {
	until time.Time
	xml   groupXML
}

// keepPast comes before every change, because Auto Scaling does not promise that a read sees the latest write.
func (g *Group) keepPast() {
	now := g.service.engine.Now()
	if n := len(g.past); g.service.network.Faults.StaleReads == 0 || n > 0 && g.past[n-1].until.Equal(now) {
		return
	}
	g.past = slices.DeleteFunc(g.past, func(p pastState) bool { return now.Sub(p.until) > wire.MaxStaleness })
	g.past = append(g.past, pastState{now, g.xml(true)})
}

// xmlAt describes the group as it was at a recent moment.
func (g *Group) xmlAt(at time.Time, withInstances bool) groupXML {
	n := slices.IndexFunc(g.past, func(p pastState) bool { return p.until.After(at) })
	if n < 0 {
		return g.xml(withInstances)
	}
	out := g.past[n].xml
	if !withInstances {
		out.Instances = nil
	}
	return out
}
