package sizing

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// A shortage counts against an edit between these times after it. The sweep looks
// several times in that span, so no execution waits and nothing needs clearing.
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
	reason := "The Auto Scaling group reports no failed launch."
	if in.ASG.Suspends("Launch") != "" {
		reason = "The Auto Scaling group's Launch process is suspended."
	} else if failures := group.Failures(in.Activities(), s.Awaited.Since.Add(-nodesDue)); len(failures) > 0 {
		reason = "The Auto Scaling group says: " + strings.Join(failures, " ")
	}
	in.Notify(notice.CapacityShort, "Only %d of %s are in service %s after the edit. %s",
		serving, phrase.Count(wanted, "node"), phrase.Span(waited.Truncate(time.Minute)), reason)
	s.Awaited = nil
}
