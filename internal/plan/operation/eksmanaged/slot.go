package eksmanaged

import (
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
)

// freeSlot lets the cluster's other groups start before EKS's scale-down and tail. Once the pods are Ready on new nodes, the build
// has been tried. The slot itself is kept while there is a surplus, whose drain moves pods again.
func (u *Update) freeSlot(c operation.Context) decision.Result {
	wanted := c.Op.Sizes.Desired
	if !lastOldNodeLeaving(c) || c.ASG.InService() < wanted || !c.MayFreeEarly() {
		return decision.Result{}
	}
	hasSurplus := max(len(c.ASG.Members()), c.ASG.Sizes.Desired) > wanted
	if u.PodsMoved && hasSurplus {
		return decision.Result{}
	}
	if len(u.Workloads) > 0 {
		inspection, result, err := removal.Inspect(c.Input, machine.Order{Workloads: u.Workloads},
			"other groups may start once the pods that moved are Ready")
		if result.HasStep() || err != nil || inspection.Unready > 0 {
			return result
		}
	}
	c.PassTrial()
	u.PodsMoved, c.Op.Slot.Freed = true, !hasSurplus
	return decision.Result{}
}
