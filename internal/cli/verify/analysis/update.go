package analysis

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// An update is the landmarks of one successful update. The other fields are empty if it has a Problem.
type update struct {
	Experiment
	nodes, batch, surge int

	// rises are the times at which max rose for the surge.
	rises []time.Time
	// surged is when the surge was in service, and oldLeft when the last old node began to terminate.
	surged, oldLeft time.Time
	// surplus is how far desired was then above its starting value.
	surplus int
	// falls are the falls of max from then on.
	falls []fall
	// decrements is set if an old node took desired with it.
	decrements bool
	// raises counts the rises of desired between batches, and earlyRaise is set if one came with spare nodes left.
	raises     int
	earlyRaise bool
	// rebalanced counts the old nodes that the ASG replaced itself, to even out its zones.
	rebalanced int
}

type fall struct {
	at          time.Time
	max         int
	withDesired bool
}

func (t Timeline) update(name Name) update {
	u := update{Experiment: t.Find(name)}
	if u.Problem == "" {
		u.Problem = u.read()
	}
	return u
}

// read finds the landmarks, or says which is missing.
func (u *update) read() (problem string) {
	u.nodes = u.before().Desired
	first := slices.IndexFunc(u.Samples, func(s Sample) bool { return u.oldStaying(s) < u.nodes })
	last := slices.IndexFunc(u.Samples, func(s Sample) bool { return u.oldStaying(s) == 0 })
	if first < 1 || last < 1 || u.Update.Ended.IsZero() {
		return "the update did not replace every node"
	}
	ready := first
	for i := 1; i < first; i++ {
		s := u.Samples[i]
		if added := s.Sizes.Max - u.before().Max; added > u.surge {
			u.surge, u.rises, ready = added, append(u.rises, u.when(i)), first
		}
		if u.surge > 0 && count(s, Instance.inService) >= s.Sizes.Desired {
			ready = min(ready, i)
		}
	}
	if u.surge == 0 {
		return "max did not rise before the first old node left, so the update had no surge to measure"
	}
	u.batch = min(max(u.Samples[first].Batch.Of(u.nodes), 1), u.nodes)
	u.surged, u.oldLeft, u.surplus = u.Samples[ready].middle(), u.when(last), u.Samples[last].Sizes.Desired-u.nodes
	for i := first; i < len(u.Samples); i++ {
		from, to := u.Samples[i-1].Sizes, u.Samples[i].Sizes
		switch {
		case i > last && to.Max < from.Max:
			u.falls = append(u.falls, fall{u.when(i), to.Max, to.Desired < from.Desired})
		case i <= last && to.Desired < from.Desired:
			u.decrements = true
		}
	}
	u.readRaises()
	u.rebalanced = u.leftUnasked(u.Samples[last].At)
	return ""
}

// leftUnasked counts the old nodes that left with no call from EKS. It shows only where EKS's calls lower desired.
func (u *update) leftUnasked(until time.Time) int {
	asked := 0
	for _, a := range u.Activities {
		if a.Call == group.TerminateInstance && !a.At.Before(u.Update.Created) && !a.At.After(until) {
			asked++
		}
	}
	if asked == 0 {
		return 0
	}
	return max(u.nodes-asked, 0)
}

// readRaises uses the activities, since EKS can lower desired and raise it again between two looks.
func (u *update) readRaises() {
	for _, a := range u.Activities {
		switch {
		case a.At.Before(u.surged) || a.At.After(u.oldLeft):
		case a.Call == group.TerminateInstance:
			u.decrements = true
		case a.To > a.From && u.decrements:
			u.raises++
			u.earlyRaise = u.earlyRaise || a.From >= u.nodes+u.batch
		}
	}
}

func (u update) ok() bool            { return u.Problem == "" }
func (u update) batches() int        { return (u.nodes + u.batch - 1) / u.batch }
func (u update) took() time.Duration { return u.Update.Ended.Sub(u.Update.Created) }

// why is the reason that an experiment answers nothing.
func (e Experiment) why() string {
	return fmt.Sprintf("the %s experiment gave no result: %s", e.Name, e.Problem)
}

// stays returns how long instances stayed in a state, for each that was seen to enter and leave it.
func (e Experiment) stays(in func(Instance) bool) (times []time.Duration) {
	entered := map[string]time.Time{}
	for n := 1; n < len(e.Samples); n++ {
		s, earlier := e.Samples[n], e.Samples[n-1]
		has := func(s Sample, id string) bool {
			return count(s, func(i Instance) bool { return i.ID == id && in(i) }) > 0
		}
		for _, i := range earlier.Instances {
			if at, seen := entered[i.ID]; seen && in(i) && !has(s, i.ID) {
				times = append(times, s.middle().Sub(at))
			}
		}
		for _, i := range s.Instances {
			if in(i) && !has(earlier, i.ID) {
				entered[i.ID] = e.when(n)
			}
		}
	}
	return times
}

// Phases is how long one update spent in each phase, in seconds.
type Phases struct {
	Experiment Name `json:"experiment"`
	Nodes      int  `json:"nodes"`
	Batch      int  `json:"batch"`
	Setup      int  `json:"setup"`
	ScaleUp    int  `json:"scaleUp"`
	Upgrade    int  `json:"upgrade"`
	// ScaleDown runs from when the last old node began to terminate until the update was Successful.
	ScaleDown int `json:"scaleDown"`
	Total     int `json:"total"`
	// ExtraNodeMinutes is the instances listed beyond the starting size, over time.
	ExtraNodeMinutes int `json:"extraNodeMinutes"`
	// Rebalanced is the old nodes that the ASG replaced itself, which can make the update shorter.
	Rebalanced int `json:"rebalanced,omitempty"`
}

func (u update) phases() Phases {
	since := func(t time.Time) int { return int(t.Sub(u.Update.Created).Seconds()) }
	p := Phases{Experiment: u.Name, Nodes: u.nodes, Batch: u.batch, Setup: since(u.rises[0]), Total: since(u.Update.Ended)}
	p.Rebalanced = u.rebalanced
	p.ScaleUp, p.Upgrade = since(u.surged)-p.Setup, since(u.oldLeft)-since(u.surged)
	p.ScaleDown = p.Total - since(u.oldLeft)
	var extra float64
	for i, s := range u.Samples[:len(u.Samples)-1] {
		extra += float64(max(len(s.Instances)-u.nodes, 0)) * u.Samples[i+1].middle().Sub(s.middle()).Minutes()
	}
	p.ExtraNodeMinutes = int(extra + 0.5)
	return p
}
