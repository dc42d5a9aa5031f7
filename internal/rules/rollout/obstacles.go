package rollout

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// obstacle says what about the group itself would fail a change half-way, or "".
func obstacle(t *turn.Turn, change Change) string {
	processes := []string{"Launch", "Terminate"}
	if t.ASG.Attached {
		processes = append(processes, "AddToLoadBalancer")
	}
	protected := group.IDs(t.ASG.Where(func(i group.Instance) bool { return i.Counts() && i.Protected }))
	switch process := t.ASG.Suspends(processes...); {
	case process != "":
		return fmt.Sprintf("the Auto Scaling group's %s process is suspended; resume it", process)
	// https://docs.aws.amazon.com/eks/latest/userguide/capacity-blocks-mng.html
	case t.Group.CapacityBlock && t.ASG.Sizes.Desired > 0:
		return "EKS updates a Capacity Block group only while it is empty; set desired to 0"
	case t.Refreshing():
		return "an instance refresh is replacing the group's instances; let it end, or cancel it"
	case change.Method == InPlace:
		return "" // EKS empties a warm pool, and terminates by id, which protection does not stop.
	case change.Method == Recycle && t.ASG.WarmPool:
		return "the Auto Scaling group has a warm pool, whose old instances would come back as new nodes; delete the pool"
	case change.Method == Recycle && t.ASG.ProtectsNew:
		return "the Auto Scaling group protects new instances from scale-in, so none could be removed; turn NewInstancesProtectedFromScaleIn off"
	case len(protected) > 0:
		return "someone has protected " + prose.List(protected) + " from scale-in; remove the protection"
	}
	return ""
}

// newLabels are the node labels that the change alters, with the values that they may take.
func (c Change) newLabels(t *turn.Turn) map[string][]string {
	labels := map[string][]string{}
	if c.Method == Replace {
		labels[group.NodegroupLabel] = []string{t.Ref.Name + "-replacement"} // Any name but the present one will do.
	}
	if c.Release == "" && len(t.Settings.InstanceTypes) > 0 {
		labels[group.InstanceTypeLabel] = t.Settings.InstanceTypes
	}
	return labels
}
