package invariant

import (
	"fmt"
	"time"
)

// Removals is what nodetend did to a group's nodes and pods, beside its entry in the Record.
type Removals struct {
	// Breaches are the budgets that were broken by a removal of nodetend's with drain on, or in work that began so.
	Breaches []Breach
	// Marked are the marked pods that it evicted from a pair, or removed with their node.
	Marked []Breach
	// Deletions are the node groups that nodetend deleted.
	Deletions []Deletion
	// Lifted holds the times at which it uncordoned a node that someone else had cordoned.
	Lifted []time.Duration
	// Exposed holds the times at which it lifted the last protection while its cordons stood,
	// so that a scale-in could have left only cordoned nodes.
	Exposed []time.Duration
	// Losses name what each launch template version of its making lacks of the one in use.
	Losses []string
	// Cordoned is how many nodes have its cordon now, unless it is shut out of the cluster.
	Cordoned int
	// Twins names the node groups of its making that stand beside an older one now, with no reason told.
	Twins []string
}

// Breach is the loss of a Ready pod that a budget or a mark should have kept.
type Breach struct {
	At       time.Duration
	Workload string
}

// Deletion is a DeleteNodegroup, with the pods that a drain should first have moved.
type Deletion struct {
	At        time.Duration
	Nodegroup string
	Pods      int
}

// CheckRemovals returns the violations among the removals, which are given by group.
func CheckRemovals(r Record, removals map[string]Removals) []string {
	var found []string
	for _, g := range r.Groups {
		violations := removals[g.Name].harm()
		if left := removals[g.Name].leftovers(); left != nil && atPeace(g, r.executionsOf(g), r.Now) {
			violations = append(violations, left...)
		}
		for _, violation := range violations {
			found = append(found, g.Name+": "+violation)
		}
	}
	return found
}

func (r Removals) harm() []string {
	var found []string
	if len(r.Breaches) > 0 {
		found = append(found, fmt.Sprintf("a removal at %v broke the budget of %s, with drain on", r.Breaches[0].At, r.Breaches[0].Workload))
	}
	if len(r.Marked) > 0 {
		found = append(found, fmt.Sprintf("a marked pod of %s was taken at %v", r.Marked[0].Workload, r.Marked[0].At))
	}
	for _, d := range r.Deletions {
		if d.Pods > 0 {
			found = append(found, fmt.Sprintf("the node group %s was deleted at %v with %d evictable pods on it", d.Nodegroup, d.At, d.Pods))
		}
	}
	if len(r.Lifted) > 0 {
		found = append(found, fmt.Sprintf("someone else's cordon was lifted at %v", r.Lifted[0]))
	}
	if len(r.Exposed) > 0 {
		found = append(found, fmt.Sprintf("protection was lifted at %v, while nodetend's cordons stood", r.Exposed[0]))
	}
	for _, loss := range r.Losses {
		found = append(found, "a new launch template version lost "+loss)
	}
	return found
}

func (r Removals) leftovers() []string {
	var found []string
	if r.Cordoned > 0 {
		found = append(found, fmt.Sprintf("%d nodes are still cordoned by nodetend", r.Cordoned))
	}
	for _, twin := range r.Twins {
		found = append(found, "the twin "+twin+" is orphaned")
	}
	return found
}
