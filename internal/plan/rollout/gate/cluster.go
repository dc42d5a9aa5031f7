package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/plan/operation/removal"
	"github.com/nodetend/nodetend/internal/plan/rollout/standby"
	"github.com/nodetend/nodetend/internal/state"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// CheckCluster returns what the cluster says of the group's nodes, or the result that finds out, or why the change must wait.
func CheckCluster(c *state.ClusterCheck, r Request) (group.Inspection, decision.Result, *condition.Condition) {
	// A bad answer is kept for so long, since each question wakes the drain function.
	const badFor = 14 * time.Minute
	members := group.IDs(r.ASG.Where(r.Change.Removes))
	if !r.Settings.Drain || len(members) == 0 {
		*c = state.ClusterCheck{}
		return group.Inspection{}, decision.Result{}, nil
	}
	if Refused(*c, r.Change) && r.Now.Before(c.Held.Until) {
		return group.Inspection{}, decision.Result{}, Undrainable(*c)
	}
	// A workload may lack pods for the very reason that the group is to go back.
	order := machine.Order{Instances: members, NewLabels: newLabels(r), CheckOwners: !r.Change.Backward}
	if r.Change.Kind == change.Switch {
		order.Standby, order.NewTaints = true, standby.NewTaints(r.Input)
	}
	inspection, result, err := removal.Inspect(r.Input, order,
		"a budget that allows no eviction would fail the update to "+r.Change.To)
	if result.HasStep() {
		return inspection, result, nil
	}
	found := obstacles(r.Change, inspection, err)
	*c = (state.ClusterCheck{})
	if len(found) == 0 {
		r.Ended(condition.Undrainable)
		return inspection, decision.Result{}, nil
	}
	findings := state.Because(state.Code(condition.Undrainable.Code), "%s", phrase.Clauses(found[:min(len(found), 10)]))
	*c = state.ClusterCheck{Goal: r.Change.Goal, Due: len(r.Change.Renews.Nodes), Held: findings.Till(r.Now.Add(badFor))}
	return inspection, decision.Result{}, Undrainable(*c)
}

// Refused reports whether the stored answer is against this very change.
func Refused(c state.ClusterCheck, asked change.Change) bool {
	return c.Held != nil && c.Goal == asked.Goal && c.Due == len(asked.Renews.Nodes)
}

// Undrainable is the hold of a stored answer.
func Undrainable(c state.ClusterCheck) *condition.Condition {
	return condition.Undrainable.With("findings", c.Held.Message)
}

func obstacles(c change.Change, inspection group.Inspection, err error) []string {
	switch {
	case err != nil && c.Emergency && c.Kind == change.InPlace:
		return nil // EKS can drain for a rollback even if we can't reach the cluster.
	case err != nil:
		return []string{err.Error()}
	case c.Kind == change.InPlace:
		return slices.Concat(inspection.Obstacles, inspection.Harms) // EKS's own drain pays no heed to nodes that must stay.
	}
	found := slices.Clone(inspection.Obstacles)
	// A renewal in the group itself goes round the nodes that must stay, as long as it has others to replace.
	mayGo := func(id string) bool { return inspection.Node(id).MustStay() == "" }
	if c.Kind == change.Recycle && slices.ContainsFunc(c.Renews.Nodes, mayGo) {
		return found
	}
	for _, node := range inspection.Nodes {
		if node.MustStay() != "" {
			found = append(found, fmt.Sprintf("%s must stay (%s)", node.Instance, node.MustStay()))
		}
	}
	if slices.ContainsFunc(inspection.Nodes, func(n group.NodeFacts) bool { return n.Held != "" }) {
		found = append(found, "the setting evict-anyway lets such a pod go")
	}
	return found
}

// newLabels are the node labels that a change alters, with the values that they may take.
func newLabels(r Request) map[string][]string {
	labels := map[string][]string{}
	if r.Change.Kind == change.Switch {
		labels = standby.NewLabels(r.Input)
	}
	if r.Change.Kind == change.Replace {
		labels[group.NodegroupLabel] = []string{r.Ref.Name + "-replacement"} // Any name but the present one will do.
	}
	if types := r.Change.Asked.Types; len(types) > 0 {
		labels[group.InstanceTypeLabel] = types
	}
	return labels
}
