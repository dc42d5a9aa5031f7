package removal

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/decision/decisiontest"
	"github.com/nodetend/nodetend/internal/state"
)

// bench carries out a removal's calls on six nodes. Each has a pod that leaves at its first eviction, unless it is stuck.
type bench struct {
	in       decision.Input
	state    state.Removal
	occupied []string
	stuck    bool
	noRoom   string
	notReady string
	// full is a node whose pod has no room, and held is one whose pod never leaves.
	full, held string
	facts      map[string]group.NodeFacts
	// arriving are the nodes that get a pod just before their cordon.
	arriving []string
	attached int
	log      []string
}

func newBench(assignments ...string) *bench {
	b := &bench{in: decisiontest.Input(&decisiontest.Facts{}, decisiontest.Sizes(1, 6, 9), assignments...)}
	b.occupied = group.IDs(b.in.ASG.Instances)
	return b
}

func (b *bench) remover() Remover { return Remover{Removal: &b.state} }

func digits(ids []string) string { return strings.ReplaceAll(strings.Join(ids, ""), "i-00", "") }

func (b *bench) carryOut(result decision.Result) {
	var outcome machine.Outcome
	order := result.Order
	switch result.Step {
	case machine.Protect, machine.Unprotect:
		for i, node := range b.in.ASG.Instances {
			if slices.Contains(order.Instances, node.ID) {
				b.in.ASG.Instances[i].Protected = result.Step == machine.Protect
			}
		}
		b.log = append(b.log, strings.ToLower(string(result.Step))+" "+digits(order.Instances))
	case machine.Inspect:
		outcome.Inspection = b.inspect(order)
	case machine.Drain:
		b.occupied, b.arriving = append(b.occupied, b.arriving...), nil
		outcome.Drainage.Filled = slices.DeleteFunc(slices.Clone(order.IfEmpty), func(id string) bool { return !slices.Contains(b.occupied, id) })
		order.Later = slices.Concat(order.Later, outcome.Drainage.Filled)
		outcome.Drainage.Occupied, outcome.Drainage.Attached = slices.Clone(b.occupied), b.attached
		batch := slices.DeleteFunc(slices.Clone(order.Instances), func(id string) bool {
			return slices.Contains(order.Later, id) || !slices.Contains(b.occupied, id)
		})
		outcome.Drainage.Remaining = len(batch)
		batch = slices.DeleteFunc(batch, func(id string) bool { return id == b.held })
		if len(batch) > 0 && !b.stuck && !order.HoldEvictions {
			b.occupied = slices.DeleteFunc(b.occupied, func(id string) bool { return slices.Contains(batch, id) })
			b.log = append(b.log, "evict "+digits(batch))
		}
	default:
	}
	if b.in.Now, b.in.Answer = b.in.Now.Add(result.Wait), (decision.Answer{}); result.Call != nil {
		b.in.Answer = decisiontest.Accepted(result, outcome)
	}
}

func (b *bench) inspect(order machine.Order) (found group.Inspection) {
	for _, id := range order.Instances {
		node := b.facts[id]
		node.Instance, node.Ready = id, id != b.notReady
		if slices.Contains(b.occupied, id) {
			node.Moving.Pods = 1
		}
		found.Nodes = append(found.Nodes, node)
	}
	if order.CheckRoom {
		found.NoRoom = b.noRoom
	}
	if order.CheckRoom && slices.Contains(order.Instances, b.full) {
		found.NoRoom, found.Stuck = "no room for its pod", []string{b.full}
	}
	return found
}

func (b *bench) prepare(goal Goal) error {
	for range 200 {
		result, err := b.remover().Prepare(b.in, goal)
		if !result.HasStep() {
			return err
		}
		b.carryOut(result)
	}
	return errors.New("the removal does not end")
}

func TestPrepareProtectsThenDrainsInBatches(t *testing.T) {
	for name, test := range map[string]struct {
		set       string
		setup     func(*bench, *Goal)
		log, fail string
		least     time.Duration
	}{
		"undrained":      {setup: func(_ *bench, g *Goal) { g.Drain = false }, log: "protect 345"},
		"all at once":    {log: "protect 345, evict 012"},
		"one at a time":  {set: "max-unavailable=1", log: "protect 345, evict 0, evict 1, evict 2"},
		"a share":        {set: "max-unavailable=33%", log: "protect 345, evict 01, evict 2"},
		"load balancers": {set: "max-unavailable=2 deregistration-delay=3m", log: "protect 345, evict 01, evict 2", least: 6 * time.Minute},
		"an empty node is not unavailable": {
			set: "max-unavailable=2", setup: func(b *bench, _ *Goal) { b.occupied = b.occupied[1:] }, log: "protect 345, evict 12",
		},
		"unless it gains a pod before its cordon": {
			set: "max-unavailable=2", setup: func(b *bench, _ *Goal) { b.occupied, b.arriving = b.occupied[1:], []string{"i-000"} },
			log: "protect 345, evict 12, evict 0",
		},
		"someone's protection stands": {
			setup: func(b *bench, _ *Goal) { b.in.ASG.Instances[0].Protected = true }, log: "protect 45, evict 123",
		},
		"ours stays until the node is empty": {
			setup: func(b *bench, _ *Goal) { b.carryOut(b.remover().Protect(b.in, b.occupied)) },
			log:   "protect 012345, evict 012, unprotect 012",
		},
		"a gate closes": {
			set: "max-unavailable=1", log: "protect 345, evict 0", fail: "paused",
			setup: func(b *bench, g *Goal) {
				g.Gate = func() error {
					if len(b.occupied) < 6 {
						return errors.New("paused")
					}
					return nil
				}
			},
		},
		"no room":                     {setup: func(b *bench, _ *Goal) { b.noRoom = "no room" }, fail: "no room"},
		"another node is tried first": {setup: func(b *bench, _ *Goal) { b.full = "i-001" }, log: "protect 135, evict 024"},
		"all must go":                 {setup: func(b *bench, g *Goal) { b.full, g.Target.Desired = "i-001", 0 }, fail: "only 5 can: no room"},
		"those go that can": {
			setup: func(b *bench, g *Goal) { b.full, g.Target.Desired, g.Partial = "i-001", 0, true }, log: "protect 1, evict 02345",
		},
		"those go that a timeout finds empty": {
			set: "drain-timeout=2m", setup: func(b *bench, g *Goal) { b.held, g.Partial = "i-001", true },
			log: "protect 345, evict 02, protect 1", least: 2 * time.Minute,
		},
		"harmless and cordoned nodes go first": {
			setup: func(b *bench, _ *Goal) {
				b.facts = map[string]group.NodeFacts{"i-000": {Cost: group.Outage}, "i-005": {Cordoned: true}, "i-001": {Cost: group.Refusal}}
			},
			log: "protect 012, evict 345",
		},
		"volumes get time to detach": {setup: func(b *bench, _ *Goal) { b.attached = 1 }, log: "protect 345, evict 012", least: detachWithin},
		"suspended":                  {setup: func(b *bench, _ *Goal) { b.in.ASG.Suspended = []string{"Terminate"} }, fail: "suspended"},
		"a pod stays": {
			set: "drain-timeout=2m", setup: func(b *bench, _ *Goal) { b.stuck = true },
			log: "protect 345", fail: "3 pods still to leave", least: 2 * time.Minute,
		},
		"a node never comes": {
			setup: func(b *bench, g *Goal) {
				b.in.ASG.Instances[5].Lifecycle, g.Drain, g.For = "Pending", false, state.ForSurplus
			},
			fail: "did not hold still", least: 15 * time.Minute,
		},
		"a cut takes the nodes that are down": {
			setup: func(b *bench, g *Goal) {
				b.in.ASG.Instances[5].Lifecycle, b.in.ASG.Instances[2].Unhealthy = "Pending", true
				g.Drain, g.Unjoined = false, []string{"i-004"}
			},
			log: "protect 013",
		},
		"a drained cut takes a pending node": {
			setup: func(b *bench, _ *Goal) { b.in.ASG.Instances[5].Lifecycle, b.occupied = "Pending", b.occupied[:5] },
			log:   "protect 234, evict 01",
		},
		"a drained cut takes a node that is not Ready": {
			setup: func(b *bench, _ *Goal) { b.notReady = "i-005" }, log: "protect 234, evict 015",
		},
		"undrained nodes beyond a batch are held": {
			setup: func(_ *bench, g *Goal) { g.Drain, g.AtOnce = false, 2 }, log: "protect 012345",
		},
		"one batch is not": {setup: func(_ *bench, g *Goal) { g.Drain, g.AtOnce = false, 3 }, log: "protect 345"},
	} {
		t.Run(name, func(t *testing.T) {
			b, goal := newBench(strings.Fields(test.set)...), Goal{For: state.ForCut, Target: decisiontest.Sizes(1, 3, 9), Drain: true}
			if test.setup != nil {
				test.setup(b, &goal)
			}
			if err := b.prepare(goal); (err == nil) != (test.fail == "") || err != nil && !strings.Contains(err.Error(), test.fail) {
				t.Errorf("the error is %v; want %q", err, test.fail)
			}
			if log, took := strings.Join(b.log, ", "), b.in.Now.Sub(decisiontest.Now); log != test.log || took < test.least {
				t.Errorf("got %q in %v; want %q in at least %v", log, took, test.log, test.least)
			}
		})
	}
}

func TestTheTimeoutCountsFromTheLastProgress(t *testing.T) {
	for name, test := range map[string]struct {
		round       group.Drainage
		waits, fail bool
	}{
		"nothing has moved":           {round: group.Drainage{Remaining: 2, Unready: 1}, fail: true},
		"a pod has left":              {round: group.Drainage{Remaining: 1, Unready: 2}, waits: true},
		"a successor is Ready":        {round: group.Drainage{Remaining: 2}, waits: true},
		"only successors are awaited": {round: group.Drainage{Unready: 3}, waits: true},
		"another pod has come":        {round: group.Drainage{Remaining: 3}, fail: true},
		"a pod is within its grace":   {round: group.Drainage{Remaining: 2, Unready: 1, Ending: true}, waits: true},
		"over":                        {},
	} {
		in := newBench("drain-timeout=10m").in
		d := state.Drain{Fewest: &state.Backlog{Remaining: 2, Unready: 1}, ProgressAt: in.Now.Add(-11 * time.Minute)}
		if result, err := (drainer{&d}).judge(in, machine.Order{}, test.round); result.HasStep() != test.waits || (err != nil) != test.fail {
			t.Errorf("%s: got the step %q and the error %v", name, result.Step, err)
		}
	}
}

func TestFinishLiftsProtectionLast(t *testing.T) {
	lower := func(b *bench) { b.in.ASG.Sizes.Desired, b.state.Lowered = 3, b.in.Now }
	for name, test := range map[string]struct {
		setup func(*bench)
		want  []machine.Step
	}{
		"given up": {func(*bench) {}, []machine.Step{machine.Uncordon, machine.Unprotect}},
		"the nodes have gone": {
			func(b *bench) { lower(b); b.in.ASG.Instances = b.in.ASG.Instances[3:] }, []machine.Step{machine.Unprotect},
		},
		"the nodes never go": {lower, []machine.Step{machine.WaitForLeavers, machine.Uncordon, machine.Unprotect}},
	} {
		b := newBench()
		if err := b.prepare(Goal{For: state.ForCut, Target: decisiontest.Sizes(1, 3, 9), Drain: true}); err != nil {
			t.Fatal(err)
		}
		test.setup(b)
		var steps []machine.Step
		for result := b.remover().Finish(b.in); result.HasStep() && len(steps) < 100; result = b.remover().Finish(b.in) {
			steps = append(steps, result.Step)
			b.carryOut(result)
		}
		if steps = slices.Compact(steps); !slices.Equal(steps, test.want) || b.state.Unfinished() {
			t.Errorf("%s: the steps are %q, and %+v is left", name, steps, b.state)
		}
	}
}

func TestProtectionStaysWhileTheCordonsCannotBeLifted(t *testing.T) {
	b := newBench()
	if err := b.prepare(Goal{For: state.ForCut, Target: decisiontest.Sizes(1, 3, 9), Drain: true}); err != nil {
		t.Fatal(err)
	}
	for sweep := range 2 {
		result := b.remover().Finish(b.in)
		if result.Step != machine.Uncordon {
			t.Fatalf("sweep %d has the step %q", sweep, result.Step)
		}
		if b.in.Answer = decisiontest.Refused(result, "timeout"); b.remover().Finish(b.in).HasStep() || len(b.state.Protected) != 3 {
			t.Errorf("after a refusal it goes on, with %+v", b.state)
		}
		b.in.Now, b.in.Answer = b.in.Now.Add(5*time.Minute), decision.Answer{}
	}
	decisiontest.Tells(t, b.in, condition.CordonsLeft.With("error", "timeout"))
}
