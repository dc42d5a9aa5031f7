// Package sweep spreads the reads of a fleet's clusters over time, and adds up what they found.
// The quotas of EKS, Parameter Store and Auto Scaling are the whole account's, so a sweep must leave most of them alone.
package sweep

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/moment"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	// longestDelay is how long SQS can hold a message back.
	longestDelay = 15 * time.Minute
	// Small clusters share a part, which spares each the reads of the fleet's defaults.
	mostCalls, mostClusters = 45, 5
	// unknownCalls stands for a cluster that has not been looked at. It is for EKS's default quota of 30 groups.
	unknownCalls = 31
	// runningCalls are left to a cluster's executions, so the sweep gives way while a release rolls through a large fleet.
	runningCalls = 15
	// An urgent read goes ahead of the others, at this fraction of their rate.
	urgentShare = 4
)

// Part is the clusters that one invocation looks at.
type Part struct {
	Clusters []string `json:"clusters"`
	// Leaders are groups of theirs that others follow, and which are read even if they are not enrolled.
	Leaders []group.Ref `json:"leaders,omitempty"`
	// Began is when the sweep did.
	Began time.Time `json:"began"`
	Due   time.Time `json:"due"`
	// Edited makes running executions look again.
	Edited bool `json:"edited,omitempty"`
	// Slots is how many updates the whole fleet can have at a time.
	Slots int `json:"slots,omitempty"`
}

// Booking asks for a read of some clusters.
type Booking struct {
	Now      time.Time
	Clusters []string
	// Rate is in calls a second, as Summary.Calls counts them.
	Rate int
	// Within, unless it is zero, is how long the reads may take. They go at down to half the rate if that is enough.
	Within    time.Duration
	Summaries map[string]state.SweepSummary
	Leaders   []group.Ref
	Edited    bool
	// Urgent is for one cluster whose defaults were edited. Otherwise Clusters are all that there are.
	Urgent bool
}

// Book returns the agenda with the reads added, and their parts in order. A cluster whose read is yet to come needs no other.
// What does not fit in the next 15 minutes is left for a later sweep, which takes it first.
func Book(a state.Agenda, r Booking) (state.Agenda, []Part) {
	last := a.Due
	a.Due, a.Before = r.carried(a.Due), r.carried(a.Before)
	a.Free, a.FreeForUrgent = moment.Latest(a.Free, r.Now), moment.Latest(a.FreeForUrgent, r.Now)
	line, rate, latest := &a.Free, r.neededRate(), r.Now.Add(longestDelay)
	if r.Urgent && a.FreeForUrgent.Before(a.Free) {
		line, rate = &a.FreeForUrgent, rate/urgentShare
	}

	waiting := slices.DeleteFunc(slices.Clone(r.Clusters), func(cluster string) bool {
		return last[cluster].After(r.Now) && !last[cluster].After(*line)
	})
	slices.SortFunc(waiting, func(x, y string) int { return cmp.Or(last[x].Compare(last[y]), cmp.Compare(x, y)) })

	var parts []Part
	for len(waiting) > 0 && !line.After(latest) {
		size, calls := r.nextPart(waiting)
		part := r.part(waiting[:size], *line)
		for _, cluster := range part.Clusters {
			if due, booked := last[cluster]; booked && !due.After(r.Now) {
				a.Before[cluster] = due
			}
			a.Due[cluster] = part.Due
		}
		*line = line.Add(time.Duration(float64(calls) / rate * float64(time.Second))).Truncate(time.Millisecond)
		parts, waiting = append(parts, part), waiting[size:]
	}
	return a, parts
}

// carried copies the times of the clusters that may still exist.
func (r Booking) carried(times map[string]time.Time) map[string]time.Time {
	kept := map[string]time.Time{}
	for cluster, at := range times {
		if r.Urgent || slices.Contains(r.Clusters, cluster) {
			kept[cluster] = at
		}
	}
	return kept
}

// neededRate leaves the account more of its quotas when the fleet is not so large as to need the whole rate.
func (r Booking) neededRate() float64 {
	most, calls := float64(r.Rate), 0
	if r.Within == 0 {
		return most
	}
	for _, cluster := range r.Clusters {
		calls += r.calls(cluster)
	}
	// A read that is spread further than SQS can wait would be left out.
	within := min(r.Within, longestDelay)
	return min(max(float64(calls)/within.Seconds(), most/2), most)
}

func (r Booking) calls(cluster string) int {
	last := r.Summaries[cluster]
	return cmp.Or(last.Calls, unknownCalls) + min(last.Running, 1)*runningCalls
}

// nextPart says how many of the first clusters go together, and what they take.
func (r Booking) nextPart(clusters []string) (size, calls int) {
	for _, cluster := range clusters[:min(len(clusters), mostClusters)] {
		more := r.calls(cluster)
		if size > 0 && calls+more > mostCalls {
			break
		}
		size, calls = size+1, calls+more
	}
	return size, calls
}

func (r Booking) part(clusters []string, due time.Time) Part {
	p := Part{Clusters: slices.Sorted(slices.Values(clusters)), Began: r.Now, Due: due, Edited: r.Edited}
	for _, leader := range r.Leaders {
		if slices.Contains(clusters, leader.Cluster) {
			p.Leaders = append(p.Leaders, leader)
		}
	}
	for _, s := range r.Summaries {
		p.Slots += s.Slots
	}
	return p
}

// Calls weighs a read's calls to the three services as if all were to EKS. Parameter Store gets half of the rate,
// and Auto Scaling, whose quota Cluster Autoscaler depends on, a quarter.
func Calls(eks, ssm, autoScaling int) int { return max(eks, 2*ssm, 4*autoScaling, 1) }

// ShortestPoll is the least time between two reads of an update, in a fleet that can have so many at a time.
func ShortestPoll(slots int) time.Duration {
	const each = 600 * time.Millisecond
	return min(time.Duration(slots)*each, time.Minute)
}
