package sizing

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// A shortage counts against an edit between these times after it, so no execution waits and nothing needs clearing.
const (
	nodesDue     = 10 * time.Minute
	nodesOverdue = 30 * time.Minute
)

// CheckCapacity tells if the nodes that an edit asked for have not come.
func (s Sizer) CheckCapacity(in decision.Input) {
	if s.Awaited == nil {
		return
	}
	waited := in.Now.Sub(s.Awaited.Since)
	wanted, serving := min(s.Awaited.Nodes, in.ASG.Sizes.Desired), in.ASG.InService()
	if waited < nodesDue || waited > nodesOverdue || serving >= wanted {
		return
	}
	short := condition.NodesNotCome.With("serving", serving, "nodes", phrase.Count(wanted, "node"), "waited", waited.Truncate(time.Minute))
	if in.ASG.Suspends("Launch") != "" {
		in.Tell(short.And("suspended", true))
	} else {
		failures := strings.Join(group.Failures(in.Activities(), s.Awaited.Since.Add(-nodesDue)), " ")
		in.Tell(short.And("failures", failures, "noFailure", failures == ""))
	}
	s.Awaited = nil
}

// LookAgain lists the moments at which time alone changes what becomes of the edits.
func (s Sizer) LookAgain() []time.Time {
	moments := []time.Time{s.RetryAt}
	if s.GivenUp != nil {
		moments = append(moments, s.GivenUp.RetryAt)
	}
	if s.Awaited != nil {
		moments = append(moments, s.Awaited.Since.Add(nodesDue))
	}
	if held := s.Desired.HeldSince; s.Desired.Waiting != "" && !held.IsZero() {
		moments = append(moments, held.Add(lapse))
	}
	return moments
}
