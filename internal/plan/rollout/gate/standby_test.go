package gate

import (
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

func prepared(r *Request) { r.Standby.Nodegroup.Release = r.Change.Release }

func withNode(r *Request) { r.Standby.ASG = decisiontest.Standby(1).ASG }

func graviton(r *Request) { r.Standby.Nodegroup.AMIType = "AL2023_ARM_64_STANDARD" }

func backward(r *Request) { r.Change.Backward, r.Change.Emergency = true, true }

func switched(ago time.Duration) func(*Request) {
	return func(r *Request) {
		r.History.Watch = &state.Watch{Change: change.Change{Kind: change.Switch, Release: r.Group.Release}, Ended: r.Now.Add(-ago)}
	}
}

func status(s group.Status) func(*Request) {
	return func(r *Request) { r.Standby.Nodegroup.Status = s }
}

func suspected(r *Request) { r.History.Suspect = &release.Block{} }

type edits []func(*Request)

const closed = "window=Sat 02:00-06:00"

// The standby starts empty, and on the old release. prepares says that it is to take the new one now.
var standbyCases = map[string]struct {
	set      string
	edits    edits
	hold     *condition.Entry
	prepares bool
}{
	"it has the release":      {edits: edits{prepared}},
	"it takes it first":       {hold: condition.StandbyFirst, prepares: true},
	"ahead of the window":     {set: closed, hold: condition.WindowClosed, prepares: true},
	"ahead of the soak":       {set: "after=dev/web", hold: condition.Soaking, prepares: true},
	"not of min-age":          {set: "min-age=1d", hold: condition.TooYoung},
	"not in a freeze":         {set: "freeze=2026-01-01..2026-12-31", hold: condition.Frozen},
	"not in a pause":          {set: "paused=updates", hold: condition.Stopped},
	"not in a dry run":        {set: "dry-run=on", hold: condition.DryRunUpdate},
	"not under an alarm":      {set: "alarms=loud", hold: condition.AlarmFiring},
	"not in the bake":         {edits: edits{switched(time.Minute)}, hold: condition.StandbyKept},
	"after the bake":          {edits: edits{switched(2 * time.Hour)}, hold: condition.StandbyFirst, prepares: true},
	"a rollback in the bake":  {edits: edits{switched(time.Minute), backward}, hold: condition.StandbyFirst, prepares: true},
	"not ahead when in doubt": {set: closed, edits: edits{suspected}, hold: condition.WindowClosed},
	"but for the fix":         {edits: edits{suspected}, hold: condition.StandbyFirst, prepares: true},
	"there is none":           {edits: edits{func(r *Request) { r.Standby = group.Live{} }}, hold: condition.NoStandby},
	"it is degraded":          {edits: edits{status(group.Degraded)}, hold: condition.StandbyUnusable},
	"it has a min":            {edits: edits{func(r *Request) { r.Standby.ASG.Sizes.Min = 1 }}, hold: condition.StandbyUnusable},
	"it would get no traffic": {edits: edits{func(r *Request) { r.ASG.Attached = true }}, hold: condition.StandbyUnusable},
	"it is updating":          {edits: edits{status(group.Updating)}, hold: condition.StandbyBusy},
	"it has a node":           {edits: edits{withNode, prepared}, hold: condition.StandbyNotEmpty},
	"a rollback to that node": {edits: edits{withNode, prepared, backward}},
	"or to another release":   {edits: edits{withNode, backward}, hold: condition.StandbyNotEmpty},
	"another machine":         {edits: edits{graviton}, hold: condition.StandbyDiffers},
	"a restart onto it": {edits: edits{graviton, func(r *Request) {
		r.Change = change.Change{Kind: change.Switch, To: "new nodes", Cause: notice.ByRestart}
	}}},
}

func TestWhatHoldsASwitchAndWhenTheStandbyGoesAhead(t *testing.T) {
	for name, test := range standbyCases {
		t.Run(name, func(t *testing.T) {
			assignments := []string{"strategy=pair", "drain=on"}
			if test.set != "" {
				assignments = append(assignments, test.set)
			}
			r, _ := request(assignments...)
			r.Change.Kind, r.Standby = change.Switch, decisiontest.Standby(0)
			for _, edit := range test.edits {
				edit(&r)
			}
			if got := MayPrepare(r); got != test.prepares || len(r.News()) > 0 {
				t.Errorf("MayPrepare is %v, and tells %v; want %v", got, r.News(), test.prepares)
			}
			decisiontest.Is(t, Check(r, Choosing|Starting|Admitting), decisiontest.Any(test.hold))
		})
	}
}
