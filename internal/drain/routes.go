package drain

import (
	"context"

	"github.com/nodetend/nodetend/internal/cloud/asg"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/machine"
)

// check tries every route that a drain takes. A step of an execution reads the table and
// the Auto Scaling group before EKS and the cluster, and a VPC may have endpoints for only some.
func (h *function) check(ctx context.Context, job handler.Job) (machine.Outcome, error) {
	if _, err := h.table.Holds(ctx, job.Group, ""); err != nil {
		return machine.Outcome{}, err
	}
	// Any answer shows that there is a route, so no Auto Scaling group need have this name.
	if _, err := asg.New(h.rt.AWS, h.rt.Now).Describe(ctx, job.Group.Name); err != nil {
		return machine.Outcome{}, err
	}
	return h.inCluster(drainer.check)(ctx, job)
}
