package report

import (
	"context"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// measure writes the metrics of a notice that ends a change. Only one that finished has its times counted.
func (h function) measure(ctx context.Context, n notice.Notice) {
	if !n.EndsChange() {
		return
	}
	w := h.metrics.AlsoCluster(n.Group.Cluster)
	w.Write(ctx, metrics.SurplusNodeMinutes.Of(n.Change.SurplusNodeMinutes))
	// An update that nodetend did not follow has no phases, and its end is a guess.
	if n.Change.Outcome != notice.Finished || len(n.Phases) == 0 {
		return
	}
	w.Write(ctx, metrics.UpdateDuration.Of(int(n.Change.Ended.Sub(n.Change.Began).Seconds())))
	for _, phase := range n.Phases {
		w.By("Phase", phase.Name).Write(ctx, metrics.PhaseDuration.Of(phase.Seconds))
	}
}
