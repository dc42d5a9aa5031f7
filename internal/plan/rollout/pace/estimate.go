package pace

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
)

// Estimate is how long a change should take, as far as can be told with no further read.
// What only the cluster and the account's quotas could say of a fast batch is taken from the last one.
func Estimate(r Input) time.Duration {
	r.Headroom = func(group.Live, []string) group.Headroom { return group.Headroom{} }
	b, desired := Choose(r), r.ASG.Sizes.Desired
	if !b.Fast || !r.Last.Fast || desired == 0 {
		return b.Expected
	}
	// A batch that covered the whole group says nothing of its limit, so it is taken to grow with the group.
	atATime := r.Last.AtATime
	if atATime >= r.Last.Nodes {
		atATime = group.MostUnavailable
	}
	if most := r.Settings.MaxUnavailable; most != nil {
		atATime = min(atATime, most.Of(desired))
	}
	if failed := r.Tries.FailedBatch; failed > 0 {
		atATime = min(atATime, failed/2)
	}
	return r.expected(batches(desired, atATime))
}

// Allowance returns the time to set aside for nodetend to replace a number of the group's nodes.
// It is on the long side, since the cluster has not been asked.
func Allowance(r Input) func(nodes int) time.Duration {
	const perBatch = 6 * time.Minute
	r.Headroom = func(group.Live, []string) group.Headroom { return group.Headroom{} }
	r.Change = change.Change{Kind: change.Recycle}
	atATime := Choose(r).Nodes
	return func(nodes int) time.Duration {
		return time.Duration(batches(nodes, atATime)) * (perBatch + r.Settings.DeregistrationDelay)
	}
}

func batches(nodes, atATime int) int {
	atATime = max(atATime, 1)
	return (nodes + atATime - 1) / atATime
}

// expected is a rough figure. Public transcripts of EKS's updates show about 3 minutes a batch, and 10 besides.
// The group's own last update is the better guide.
func (r Input) expected(count int) time.Duration {
	perBatch, ofEKS := 3*time.Minute, 10*time.Minute
	budget := r.Nodes.Slowest.For(r.Nodes.Slowest.Pods)
	if r.Change.Kind != change.InPlace {
		// nodetend waits for a batch's new nodes before it evicts a pod.
		return (time.Duration(count)*perBatch + budget).Round(time.Minute)
	}
	if last := r.Last; last.Nodes > 0 {
		ofEKS = min(ofEKS, last.Took/2)
		perBatch = (last.Took - ofEKS) / time.Duration(batches(last.Nodes, last.AtATime))
	}
	return (ofEKS + max(time.Duration(count)*perBatch, budget)).Round(time.Minute)
}
