package sweep

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/handler/starter"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/plan"
	plansweep "github.com/nodetend/nodetend/internal/plan/sweep"
	"github.com/nodetend/nodetend/internal/state"
)

// checkPart makes one part of a sweep, and stores what it finds. A cluster that can't be read gets no summary, and so counts as unserved.
func (p *pass) checkPart(ctx context.Context, part plansweep.Part) (map[string]state.SweepSummary, error) {
	p.Edited, p.Slots, p.Wakes.Lag = p.Edited || part.Edited, part.Slots, part.Due.Sub(part.Began)
	var read []string
	var failure error
	calls := map[string]cloud.Calls{}
	for _, cluster := range part.Clusters {
		calls[cluster] = cloud.Calls{}
		if err := p.View.PrefetchStored(calls[cluster].Count(ctx), cluster); err != nil {
			p.Log.WarnContext(ctx, "skipped until the next sweep", "cluster", cluster, "error", err)
			failure = errors.Join(failure, err)
		} else {
			read = append(read, cluster)
		}
	}
	if len(read) == 0 {
		return nil, failure
	}
	p.View.AddLeaders(part.Leaders)
	p.View.PrefetchASGs(calls[read[0]].Count(ctx), read...)

	summaries := map[string]state.SweepSummary{}
	for _, cluster := range read {
		made := calls[cluster]
		s := p.checkCluster(made.Count(ctx), cluster)
		s.At, s.Calls = p.Now().UTC(), plansweep.Calls(made[eks.ServiceID], made[ssm.ServiceID], made[autoscaling.ServiceID])
		s.Seconds = int(s.At.Sub(part.Began).Round(time.Second).Seconds())
		summaries[cluster] = s
	}
	failure = errors.Join(failure, p.Store.SaveSummaries(ctx, summaries))
	p.publishClusters(ctx, read)
	return summaries, failure
}

// checkCluster looks at every group of a prefetched cluster.
func (p *pass) checkCluster(ctx context.Context, cluster string) (total state.SweepSummary) {
	refs, err := p.View.Members(ctx, cluster)
	if err != nil {
		p.Log.WarnContext(ctx, "some groups may be missed until the next sweep", "cluster", cluster, "error", err)
	}
	records, _ := p.View.ClusterRecords(ctx, cluster) // They are prefetched.
	for _, ref := range plansweep.InTurn(refs, func(ref group.Ref) state.State { return records.Groups[ref].State }) {
		action, served := p.CheckOrSkip(ctx, ref)
		if ref.IsScope() {
			continue
		}
		total.Groups++
		if !served || !p.count(ctx, ref, action, &total) {
			total.Unserved++
		}
	}
	if unsent := p.Wakes.Send(ctx); unsent != nil {
		p.Log.WarnContext(ctx, "some deadlines may wait until the next sweep", "cluster", cluster, "error", unsent)
		err = unsent
	}
	if err != nil {
		total.Unserved = max(total.Unserved, 1)
	}
	total.Soaks = p.soakRequests(ctx, cluster)
	defaults, _ := p.View.Settings(ctx, group.ClusterScope(cluster)) // Members has met any error.
	total.Slots = min(defaults.Concurrency, total.Groups)
	return total
}

// count adds a group to its cluster's summary, and reports whether nodetend was without fault in that.
func (p *pass) count(ctx context.Context, ref group.Ref, action plan.Action, total *state.SweepSummary) bool {
	err := p.Contain(ctx, ref, func() error {
		s, err := p.summarize(ctx, ref, action)
		if err == nil {
			total.Add(s)
		}
		return err
	})
	return !errors.Is(err, starter.ErrPanic)
}
