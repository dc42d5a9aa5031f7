package eks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
)

// ifNeeded is a group in three zones, with room for two more nodes, whose old nodes are replaced only if needed.
func ifNeeded(nodes, batch int) func(*plan) {
	return func(p *plan) {
		p.OldNodes, p.Surge, p.SurgeGap = eks.ReplacedIfNeeded, eks.SurgeZones, 0
		p.Sizes, p.Config = autoscaling.Sizes{Desired: nodes, Max: nodes + 2}, eks.UpdateConfig{MaxUnavailable: batch}
	}
}

func TestOldNodesAreReplacedOnlyIfNeeded(t *testing.T) {
	for _, c := range []struct {
		nodes, batch int
		want         string // desired/max after each of EKS's writes
	}{
		{1, 1, "4/6 3/6 2/5 1/4 1/3"},
		{3, 1, "6/8 5/8 4/8 3/8 3/5"},
		{4, 1, "7/9 6/9 5/9 4/9 5/9 4/9 4/6"},
		{10, 4, "14/16 10/16 14/16 10/16 12/16 10/16 10/12"},
	} {
		for _, reaction := range []eks.Reaction{eks.Stops, eks.Undershoots, eks.Relaunches, eks.Exits, eks.Idles} {
			t.Run(fmt.Sprint(c.nodes, " nodes, ", reaction), func(t *testing.T) {
				f := setUp(t, func(p *plan) { ifNeeded(c.nodes, c.batch)(p); p.OutsideShrink = reaction })
				var writes []string
				f.scaling.OnResize(func(r autoscaling.Resize) { writes = append(writes, fmt.Sprintf("%d/%d", r.To.Desired, r.To.Max)) })
				u := f.start()
				f.run(day)
				f.equal("writes", strings.Join(writes, " "), c.want)
				f.equal("status", u.Status, eks.Successful)
				f.equal("fewest nodes", f.lowest, c.nodes)
				f.equal("old nodes", f.web.ASG.Count(u.Old), 0)
			})
		}
	}
}

func TestReactionsToAShrinkAfterDecrements(t *testing.T) {
	for reaction, want := range map[eks.Reaction]string{
		eks.Stops:       "0/1/3 after 2m0s, 0 launched",
		eks.Undershoots: "0/0/1 after 3m30s, 0 launched",
		eks.Relaunches:  "0/1/3 after 3m30s, 1 launched",
		eks.Exits:       "0/1/3 after 1m30s, 0 launched",
		eks.Idles:       "0/1/3 after 3m30s, 0 launched",
	} {
		f := setUp(t, func(p *plan) { ifNeeded(1, 1)(p); p.OutsideShrink = reaction })
		launched := 0
		f.when(eks.ScaleDown, time.Second, func() {
			f.ok(f.web.ASG.Update(outsider, autoscaling.Edit{Desired: new(1), Max: new(3)}))
			f.scaling.OnInstance(func(i *autoscaling.Instance) {
				if i.State == autoscaling.Pending {
					launched++
				}
			})
		})
		u := f.start()
		f.run(day)
		f.equal(string(reaction), fmt.Sprintf("%v after %v, %d launched", f.web.ASG.Sizes(), u.EndedAt.Sub(u.OldNodesGoneAt), launched), want)
	}
}

func TestAFailedEvictionCanRestoreTheSize(t *testing.T) {
	f := setUp(t, func(p *plan) { ifNeeded(3, 1)(p); p.RestoresSize = true })
	drains := 0
	f.service.Drain = func(_ *eks.Update, _ *autoscaling.Instance, done func()) {
		drains++
		if drains == 1 {
			done()
		}
	}
	u := f.start()
	f.run(day)
	f.equal("code", u.Errors[0].Code, string(eks.PodEvictionFailure))
	f.hasSizes("0/3/5")
	f.equal("old nodes", f.web.ASG.Count(u.Old), 2)
	f.equal("fewest nodes", f.lowest, 3)
}

func TestAnEarlyScaleDownDoesNotWaitForTerminations(t *testing.T) {
	for early, want := range map[bool]int{false: 0, true: 1} {
		f := setUp(t, func(p *plan) { ifNeeded(3, 1)(p); p.EarlyScaleDown = early })
		u, listed := f.start(), -1
		f.when(eks.ScaleDown, 0, func() { listed = f.web.ASG.Count(u.Old) })
		f.run(day)
		f.equal("old instances at scale-down", listed, want)
		f.equal("ended before they were gone", u.EndedAt.Before(u.OldNodesGoneAt), early)
		f.equal("surplus gone", u.SurplusGoneAt, u.OldNodesGoneAt)
	}
}
