// Package machine is the vocabulary of the state machine: its steps, their orders and outcomes, and its payload.
package machine

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// Step is what comes next for a group. Each is the name of a state in the state machine.
type Step string

// The steps that act.
const (
	Scale     Step = "Scale"
	AddNodes  Step = "Add nodes"
	Configure Step = "Configure"
	Upgrade   Step = "Update"
	Protect   Step = "Protect"
	Inspect   Step = "Inspect"
	Drain     Step = "Drain"
	Uncordon  Step = "Uncordon"
	Shrink    Step = "Shrink"
	Repair    Step = "Repair"
	Unprotect Step = "Unprotect"
	Tag       Step = "Tag"

	AddVersion        Step = "Add template version"
	UseVersion        Step = "Use template version"
	CreateReplacement Step = "Create twin"
	DeleteGroup       Step = "Delete group"
)

// The steps that wait.
const (
	WaitForEdits     Step = "Wait for more edits"
	WaitForEKS       Step = "Wait for EKS"
	WaitForUpdate    Step = "Wait for the update"
	WaitForLastBatch Step = "Wait for the last batch"
	WaitForNewNodes  Step = "Wait for new nodes"
	WaitForEvictions Step = "Wait for evictions"
	WaitForLeavers   Step = "Wait for nodes to leave"
	WaitForSchedule  Step = "Wait for the schedule"
)

// The steps that keep the execution itself in order.
const (
	Report   Step = "Report"
	HandOver Step = "Hand over"
	Wake     Step = "Wake"
	Done     Step = "Done"
)

// Steps lists the steps that Plan may choose.
var Steps = []Step{
	Scale, AddNodes, Configure, Upgrade, Protect, Inspect, Drain, Uncordon, Shrink, Repair, Unprotect, Tag,
	AddVersion, UseVersion, CreateReplacement, DeleteGroup,
	WaitForEdits, WaitForEKS, WaitForUpdate, WaitForLastBatch, WaitForNewNodes, WaitForEvictions, WaitForLeavers,
	WaitForSchedule, Report, HandOver, Wake, Done,
}

// Check asks the drain function whether the cluster grants it all that a drain needs.
// Only the command line sends it, so it is no state of the state machine.
const Check Step = "Check"

// Waits reports whether the step only lets time pass.
func (s Step) Waits() bool { return strings.HasPrefix(string(s), "Wait ") }

// InCluster reports whether the step is one of a drain function's.
func (s Step) InCluster() bool { return s == Inspect || s == Drain || s == Uncordon }

// Order is everything that an acting step needs. It travels in the payload of
// running executions, so it only ever gains fields.
type Order struct {
	// Token names the order in its Outcome, and makes a repeated EKS call harmless.
	Token string `json:"token"`
	// Expires keeps a step that was retried for long from acting on an old decision.
	Expires time.Time `json:"expires"`

	Nodegroup   string `json:"nodegroup,omitempty"`
	ASG         string `json:"asg,omitempty"`
	SelfManaged bool   `json:"selfManaged,omitempty"`

	// The step does nothing unless the ASG still has these, where they are given.
	Sizes       *group.Sizes `json:"sizes,omitempty"`
	MembersHash string       `json:"roster,omitempty"`

	Resize       group.Resize       `json:"resize,omitzero"`
	Instances    []string           `json:"instances,omitempty"`
	UpdateConfig group.UpdateConfig `json:"pace,omitzero"`
	Release      string             `json:"release,omitempty"`
	Kubernetes   string             `json:"kubernetes,omitempty"`
	Template     group.Template     `json:"template,omitzero"`
	Types        []string           `json:"types,omitempty"`
	Image        string             `json:"image,omitempty"`
	Replacement  string             `json:"twin,omitempty"`
	Tags         group.Retag        `json:"tags,omitzero"`

	// EvictAnyway are patterns of the pods that may be evicted although they are marked, or have no controller.
	EvictAnyway []string `json:"evictAnyway,omitempty"`
	// NewLabels gives, for each label that the new nodes will have differently, its possible values, or none if they will lack it.
	NewLabels map[string][]string `json:"newLabels,omitempty"`
	// NewTaints are those that only the new nodes will have.
	NewTaints []group.Taint `json:"newTaints,omitempty"`
	// Standby is for the half of a pair that is being emptied. Its cordons are told from the other half's, and a pod that is never
	// evicted is waited for.
	Standby bool `json:"standby,omitempty"`

	// Later are those of Instances that Drain only cordons. They keep their pods and stay in their load balancers.
	Later []string `json:"later,omitempty"`
	// IfEmpty are those of Instances that had no pod to evict before their cordon. Drain evicts none that has come since.
	IfEmpty []string `json:"ifEmpty,omitempty"`
	// HoldEvictions makes Drain stop once it has taken the other instances out of their load balancers.
	HoldEvictions bool `json:"holdEvictions,omitempty"`
	// BatchBegan tells the pods that were there from those that have come since, despite the cordon.
	BatchBegan time.Time `json:"batchBegan,omitzero"`
	// CheckRoom asks whether the pods of Instances would fit elsewhere. If not, Drain evicts none.
	CheckRoom bool `json:"checkRoom,omitempty"`
	// Alternatives are all the instances that may go, the best first. Inspect tries them if those of Instances have no room.
	Alternatives []string `json:"alternatives,omitempty"`
	// CheckOwners asks Inspect whether the workloads on Instances have all their pods. CheckRoom asks that too.
	CheckOwners bool `json:"checkOwners,omitempty"`
	// MayStrand lets the pods that have no room go unscheduled, as far as their budgets allow. It implies CheckRoom.
	MayStrand bool `json:"mayStrand,omitempty"`
	// LastNodes goes with MayStrand. It lets budgets yield if the cluster is left with no node, since nothing could meet them.
	LastNodes bool `json:"lastNodes,omitempty"`
	// Workloads are those whose pods are moving, as they were before the first eviction.
	Workloads []group.Workload `json:"workloads,omitempty"`
}

// Fits reports whether the ASG is still as it was when the order was given.
func (o Order) Fits(asg group.ASG) bool {
	return (o.Sizes == nil || *o.Sizes == asg.Sizes) && (o.MembersHash == "" || o.MembersHash == asg.MembersHash())
}

// Result is how a step ended.
type Result string

// The results. A step that returns Stale or Busy may have acted in an earlier attempt that died.
const (
	Accepted Result = "accepted"
	Stale    Result = "stale"   // the world has moved on; look again
	Busy     Result = "busy"    // AWS says that the group is in use, or not there
	Refused  Result = "refused" // AWS said no, and may say yes later
	Invalid  Result = "invalid" // AWS said no to the values themselves
)

// Cause is why the drain function lacks access to a cluster.
type Cause string

// The causes that the command line acts on.
const (
	Unreachable  Cause = "unreachable"  // there is no route to the cluster's endpoint
	Unauthorized Cause = "unauthorized" // the cluster does not know the function's role
	Outdated     Cause = "outdated"     // the cluster has the RBAC manifest of an earlier release
)

// Outcome is a step's answer to an Order.
type Outcome struct {
	Token   string `json:"token"`
	Result  Result `json:"result"`
	ID      string `json:"id,omitempty"` // of what the call created
	Message string `json:"message,omitempty"`
	Cause   Cause  `json:"cause,omitempty"`

	Inspection group.Inspection `json:"inspection,omitzero"`
	Drainage   group.Drainage   `json:"drainage,omitzero"`
}

// Denied reports whether the answer was no.
func (o Outcome) Denied() bool { return o.Result == Refused || o.Result == Invalid }

// NoDrainFunction is the answer to an order for a drain function that does not exist.
func NoDrainFunction(order Order, via string) Outcome {
	return Outcome{
		Token: order.Token, Result: Refused,
		Message: "this stack has no drain function " + via + "; correct drain-via, or deploy drain.yaml with Name=" + via,
	}
}
