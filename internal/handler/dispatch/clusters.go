package dispatch

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	"github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
)

// reserve is the time that a look keeps for ending in good order.
const reserve = 20 * time.Second

// lookAt makes one part of a sweep, and stores what it finds. A cluster that can't be read gets no summary, and so counts as unserved.
func (v *visit) lookAt(ctx context.Context, part sweep.Part) (map[string]state.SweepSummary, error) {
	v.edited, v.part = v.edited || part.Edited, part
	var read []string
	var failure error
	calls := map[string]cloud.Calls{}
	for _, cluster := range part.Clusters {
		calls[cluster] = cloud.Calls{}
		if err := v.look.PrefetchStored(calls[cluster].Count(ctx), cluster); err != nil {
			v.log.WarnContext(ctx, "skipped until the next sweep", "cluster", cluster, "error", err)
			failure = errors.Join(failure, err)
		} else {
			read = append(read, cluster)
		}
	}
	if len(read) == 0 {
		return nil, failure
	}
	v.look.AddLeaders(part.Leaders)
	v.look.PrefetchASGs(calls[read[0]].Count(ctx), read...)

	summaries := map[string]state.SweepSummary{}
	for _, cluster := range read {
		made := calls[cluster]
		s := v.tendCluster(made.Count(ctx), cluster)
		s.At, s.Calls = v.Now().UTC(), sweep.Calls(made[eks.ServiceID], made[ssm.ServiceID], made[autoscaling.ServiceID])
		s.Seconds = int(s.At.Sub(part.Began).Round(time.Second).Seconds())
		summaries[cluster] = s
	}
	failure = errors.Join(failure, v.Store.SaveSummaries(ctx, summaries))
	v.publishClusters(ctx, read)
	return summaries, failure
}

// tendCluster looks at every group of a prefetched cluster.
func (v *visit) tendCluster(ctx context.Context, cluster string) (total state.SweepSummary) {
	refs, err := v.look.Members(ctx, cluster)
	if err != nil {
		v.log.WarnContext(ctx, "some groups may be missed until the next sweep", "cluster", cluster, "error", err)
	}
	for _, ref := range refs {
		action, served := v.tendOrSkip(ctx, ref)
		if ref.IsScope() {
			continue
		}
		total.Groups++
		if !served || !v.count(ctx, ref, action, &total) {
			total.Unserved++
		}
	}
	if err != nil {
		total.Unserved = max(total.Unserved, 1)
	}
	defaults, _ := v.look.Settings(ctx, group.ClusterScope(cluster)) // Members has met any error.
	total.Slots = min(defaults.Concurrency, total.Groups)
	return total
}

// count adds a group to its cluster's summary, and reports whether nodetend was without fault in that.
func (v *visit) count(ctx context.Context, ref group.Ref, action plan.Action, total *state.SweepSummary) bool {
	err := v.contain(ctx, ref, func() error {
		s, err := v.summarize(ctx, ref, action)
		if err == nil {
			total.Add(s)
		}
		return err
	})
	return !errors.Is(err, errPanic)
}

// tendOrSkip keeps one group's trouble from the others. Trouble that will not pass is
// given to an execution, which meets it too and tells a person.
func (v *visit) tendOrSkip(ctx context.Context, ref group.Ref) (action plan.Action, served bool) {
	if v.outOfTime(ctx) {
		v.log.WarnContext(ctx, "skipped until the next sweep", "group", ref.String(), "error", "the function is out of time")
		return action, false
	}
	action, err := v.tend(ctx, ref)
	err = errors.Join(err, v.contain(ctx, ref, func() error { return v.setTimer(ctx, ref) }))
	if err == nil {
		return action, true
	}
	v.summary.Skipped++
	if !cloud.Transient(err) {
		err = errors.Join(err, v.start(ctx, v.payload(ref), ""))
	}
	v.log.WarnContext(ctx, "skipped until the next sweep", "group", ref.String(), "error", err)
	return action, false
}

func (v *visit) outOfTime(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return limited && deadline.Sub(v.Now()) < reserve
}
