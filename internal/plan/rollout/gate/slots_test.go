package gate

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

const fast = "pace=fast drain=on"

var (
	thisBuild  = state.Novelty{Build: "20260304", Variant: "AL2023"}
	otherBuild = state.Novelty{Build: "1.56.0", Variant: "BOTTLEROCKET"}
	renewal    = state.Novelty{Variant: "renewal"}
)

// slotCase begins with another group that is taking thisBuild, which a third has passed. Neither has anything in common with ours.
type slotCase struct {
	set   string
	setup func(*slotWorld)
	// hold is nil if the change may start. asks is set if that is known only once the cluster has answered.
	hold *condition.Entry
	asks bool
}

type slotWorld struct {
	Request
	facts *decisiontest.Facts
	other *state.Slot
	nodes group.Inspection
}

func untried(w *slotWorld) { w.facts.Trials = nil }

func trials(all ...state.Trial) func(*slotWorld) {
	return func(w *slotWorld) { w.facts.Trials = all }
}

func passed(of state.Novelty, ago time.Duration) state.Trial {
	return state.Trial{Of: of, From: decisiontest.Now.Add(-ago)}
}

func restarts(trial state.Trial) func(*slotWorld) {
	return func(w *slotWorld) {
		w.Change = change.Change{Kind: change.Recycle, Renews: change.Renewal{Before: w.Now}}
		w.other.Brings, w.facts.Trials = renewal, []state.Trial{trial}
	}
}

// room leaves 12 vCPUs and 60 addresses to our group, whose three extra nodes take 6 and 60.
func room(edit func(*slotWorld)) func(*slotWorld) {
	return func(w *slotWorld) {
		w.other.Takes = map[string]int{"Standard": 8, "subnet-a": 40}
		w.facts.Room = group.Headroom{
			Types:   []group.InstanceType{{VCPUs: 2, Interfaces: 3, Addresses: 10, Quota: "Standard", FreeVCPUs: new(20)}},
			Subnets: []group.Subnet{{ID: "subnet-a", Zone: "a", Free: 100, Used: 1000}},
		}
		edit(w)
	}
}

var slotCases = map[string]slotCase{
	"nothing in common":     {set: fast},
	"the group's own pace":  {set: "drain=on", hold: condition.NoFreeSlot},
	"no drain":              {set: "pace=fast", hold: condition.NoFreeSlot},
	"a written concurrency": {set: fast + " fleet:concurrency=1", hold: condition.NoFreeSlot},
	"a written concurrency needs no first group": {
		set: fast + " cluster:concurrency=2", setup: func(w *slotWorld) { w.facts.Trials, w.other.Moves = nil, []string{"b"} },
	},
	"the other is not fast, or not ours": {set: fast, setup: func(w *slotWorld) { *w.other = state.Slot{} }, hold: condition.OtherRunsAlone},

	"the other is first":  {set: fast, setup: untried, hold: condition.NotTried},
	"ours is first":       {set: fast, setup: func(w *slotWorld) { w.facts.Trials, w.facts.Holders = nil, nil }},
	"another OS passed":   {set: fast, setup: trials(passed(state.Novelty{Build: "20260304", Variant: "AL2"}, 0)), hold: condition.NotTried},
	"the first is baking": {set: fast, setup: trials(passed(thisBuild, -time.Minute)), hold: condition.NotTried},
	"it failed in one": {
		set: fast, setup: trials(passed(thisBuild, 0), state.Trial{Of: thisBuild, Failed: true}), hold: condition.NotTried,
	},
	"on another version": {
		set: fast, setup: func(w *slotWorld) { w.Change.Kubernetes, w.other.Brings = "1.34", otherBuild }, hold: condition.NotTried,
	},
	"first beside a build that has passed": {
		set: fast, setup: func(w *slotWorld) { w.other.Brings, w.facts.Trials = otherBuild, []state.Trial{passed(otherBuild, 0)} },
	},
	"beside another build's first group": {set: fast, setup: func(w *slotWorld) { w.other.Brings = otherBuild }},
	"a rollback needs no first group":    {set: fast, setup: func(w *slotWorld) { w.facts.Trials, w.Change.Backward = nil, true }},
	"nor does an empty group":            {set: fast, setup: func(w *slotWorld) { w.facts.Trials, w.ASG.Instances = nil, nil }},
	"a restart after today's":            {set: fast, setup: restarts(passed(renewal, time.Hour))},
	"a restart after last week's":        {set: fast, setup: restarts(passed(renewal, 7*24*time.Hour)), hold: condition.NotTried},

	"a shared workload": {set: fast, setup: func(w *slotWorld) { w.other.Moves = []string{"b"} }, hold: condition.SharedWorkload, asks: true},
	"a rollback shares a workload": {
		set: fast, setup: func(w *slotWorld) { w.other.Moves, w.Change.Backward = []string{"b"}, true },
		hold: condition.SharedWorkload, asks: true,
	},
	"its pods have moved": {set: fast, setup: func(w *slotWorld) { w.other.Moves, w.other.Freed = []string{"b"}, true }},
	"a freed slot still counts by number": {
		set: fast + " cluster:concurrency=1", setup: func(w *slotWorld) { w.other.Freed = true }, hold: condition.NoFreeSlot,
	},
	"unknown workloads": {set: fast, setup: func(w *slotWorld) { w.nodes = group.Inspection{} }, hold: condition.RunsAlone, asks: true},

	"room for both": {set: fast, setup: room(func(*slotWorld) {})},
	"too few vCPUs": {set: fast, setup: room(func(w *slotWorld) { w.other.Takes["Standard"] = 15 }), hold: condition.SharedQuota, asks: true},
	"too few addresses": {
		set: fast, setup: room(func(w *slotWorld) { w.other.Takes["subnet-a"] = 41 }), hold: condition.SharedQuota, asks: true,
	},
	"another quota and subnet": {set: fast, setup: room(func(w *slotWorld) { w.other.Takes = map[string]int{"G": 99, "subnet-b": 99} })},
	"a switch needs a whole second set": {
		set: fast, setup: room(func(w *slotWorld) { w.Change.Kind, w.ASG.Sizes.Desired = change.Switch, 4 }),
		hold: condition.SharedQuota, asks: true,
	},
	"a quota with no figure": {
		set: fast, setup: room(func(w *slotWorld) { w.facts.Room.Types[0].FreeVCPUs = nil }), hold: condition.SharedQuota, asks: true,
	},
	"an unreadable quota": {
		set: fast, setup: func(w *slotWorld) { w.facts.Room.Unread = []string{"it"} }, hold: condition.RunsAlone, asks: true,
	},
}

func (c slotCase) world() *slotWorld {
	w := &slotWorld{nodes: group.Inspection{Footprint: group.Footprint{Known: true, Keys: []string{"a", "b"}}}}
	w.Request, w.facts = request(strings.Fields(c.set)...)
	w.facts.Holders = []decision.Holder{{Name: "api", Slot: state.Slot{Shared: true, Brings: thisBuild, Moves: []string{"c"}}}}
	w.other, w.facts.Trials = &w.facts.Holders[0].Slot, []state.Trial{passed(thisBuild, 0)}
	if c.setup != nil {
		c.setup(w)
	}
	return w
}

func TestWhoMayGoBesideWhom(t *testing.T) {
	for name, test := range slotCases {
		t.Run(name, func(t *testing.T) {
			w, stored := test.world(), state.ClusterCheck{}
			r := AskForSlot(stored, w.Request)
			got, asked := slotFree(r), false
			if got == nil {
				_, got = CheckSlot(&stored, r, w.nodes, state.Batch{Extra: 3})
				asked = got != nil
			}
			want := cmp.Or(test.hold, &condition.Entry{}).Code
			if code := cmp.Or(got, &condition.Condition{}).Code; code != want || asked != test.asks {
				t.Fatalf("got %q, with the cluster asked %v; want %q and %v", code, asked, want, test.asks)
			}
			if test.hold == nil {
				return
			}
			if again := slotFree(AskForSlot(stored, w.Request)); !again.Is(test.hold) || !WaitsForSlot(again) {
				t.Errorf("the next decision got %v before it asked the cluster; want %q", again, want)
			}
			w.facts.Holders = nil
			if alone := slotFree(AskForSlot(stored, w.Request)); alone != nil {
				t.Errorf("got %v once the other group had ended; want no hold", alone)
			}
		})
	}
}
