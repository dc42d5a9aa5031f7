package group

import (
	"cmp"
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// SelfManagedTag has the cluster's name. Of the ASGs that EKS does not manage, the stack's roles reach only those that have it.
const SelfManagedTag = "nodetend:cluster"

// NameTag gives a node group the name that its parameters use, in place of its own.
const NameTag = "nodetend:name"

// Status is a node group's status in EKS.
type Status string

// The statuses that nodetend tells apart.
const (
	Active       Status = "ACTIVE"
	Updating     Status = "UPDATING"
	Degraded     Status = "DEGRADED"
	Creating     Status = "CREATING"
	Deleting     Status = "DELETING"
	CreateFailed Status = "CREATE_FAILED"
	DeleteFailed Status = "DELETE_FAILED"
)

// Idle reports whether EKS may accept a change. A degraded group is worth a try.
func (s Status) Idle() bool { return s == Active || s == Degraded }

// Nodegroup is what EKS says of a managed node group. Sizes come from the ASG,
// since EKS's copy of them lags.
type Nodegroup struct {
	Name       string
	ARN        string // differs when a group is made again under the same name
	Status     Status
	Kubernetes string
	AMIType    string
	// Release is, for a custom AMI, the release that its image makes.
	Release string
	// ImageSource and Architecture are set for a custom AMI that has the setting image-source.
	ImageSource, Architecture string
	ASG                       string
	UpdateConfig              UpdateConfig
	// LaggingDesired is that copy's desired, which EKS may write back with a call that gives none.
	LaggingDesired int
	// LaggingMax is that copy's max, against which EKS checks max-unavailable.
	LaggingMax int
	// CapacityBlock is set if the nodes run in a Capacity Block for ML.
	CapacityBlock bool
	Spot          bool
	// Issues are what EKS finds wrong with the group.
	Issues []Issue
	Tags   map[string]string
	// Labels and Taints are those that EKS gives the nodes.
	Labels map[string]string
	Taints []Taint
	// Template is the user's launch template, if any. The ASG has EKS's copy, with other numbers.
	Template Template
	Types    []string // empty if the launch template names the type
	// SelfManaged marks a stand-in for an ASG that EKS does not know.
	SelfManaged bool
}

// Issue is one of a node group's health issues, or one of a failed update's errors.
type Issue struct {
	Code      string   `json:"code"`
	Message   string   `json:"message"`
	Resources []string `json:"resourceIds,omitempty"`
}

func (i Issue) String() string {
	text := i.Code + ": " + phrase.Clause(i.Message)
	if len(i.Resources) > 0 {
		text += " (" + phrase.List(i.Resources) + ")"
	}
	return text
}

// Describe fits issues into a sentence.
func Describe(issues []Issue) string {
	texts := make([]string, len(issues))
	for i, issue := range issues {
		texts[i] = issue.String()
	}
	return phrase.Clauses(texts)
}

// Rights are what the stack's parameters let nodetend do, beyond sizes and releases.
type Rights struct{ LaunchTemplates, SelfManaged, Replace bool }

// ReplacesTag names, on a replacement group, the node group that it was made to replace.
const ReplacesTag = "nodetend:replaces"

// Launch is what one version of a launch template starts. Its Template is zero if there is no such version.
type Launch struct {
	Template Template `json:"template"`
	Type     string   `json:"type,omitempty"`
	Image    string   `json:"image,omitempty"`
}

// Image is an AMI. Its State is empty if there is none.
type Image struct {
	ID, Name, State, Architecture string
	Tags                          map[string]string
	// Deprecated may be zero, or still to come.
	Created, Deprecated time.Time
	// NotAllowed is set if the account's Allowed AMIs rule the image out.
	NotAllowed bool
}

// SettingsName is the name under which the group's parameters are kept.
func (n Nodegroup) SettingsName() string { return cmp.Or(n.Tags[NameTag], n.Name) }

// UpdateConfig is a node group's update configuration.
type UpdateConfig struct {
	Unavailable Unavailable `json:"unavailable"`
	Minimal     bool        `json:"minimal,omitempty"` // EKS's MINIMAL strategy, which adds no nodes
	// HasStrategy is false for a group that never set one. Sending DEFAULT to it would leave Terraform a diff at every plan.
	// https://github.com/terraform-aws-modules/terraform-aws-eks/issues/3625
	HasStrategy bool `json:"hasStrategy,omitempty"`
}

// SurgeCeiling is the most nodes that EKS adds to an ASG for an update.
func (p UpdateConfig) SurgeCeiling(asg ASG) int {
	if p.Minimal {
		return 0
	}
	return max(2*asg.Zones, p.Unavailable.Of(asg.Sizes.Desired))
}

// Update is one of EKS's asynchronous changes to a node group.
type Update struct {
	ID               string
	Created          time.Time
	Version          bool // it replaces nodes, as against changing the configuration
	Running          bool
	Failure          string // EKS's errors, if it ended without success
	FailureCode      string // the first error's code
	Release          string
	Kubernetes       string
	TemplateVersion  string
	Resize           Resize
	SetsUpdateConfig bool
}

// Alarm is the present state of a CloudWatch alarm.
type Alarm struct {
	Exists, Firing bool
	// NoData is set if it has too little data, or can't be evaluated.
	NoData bool
	// Since is when it entered that state, if that is known.
	Since time.Time
}

// AlarmChange is one entry of an alarm's history.
type AlarmChange struct {
	At                   time.Time
	WasFiring, IsFiring  bool
	HadNoData, HasNoData bool
}

// Match is which node groups a name was found to mean. Finding out takes a call for
// every group in the cluster, so it is kept for as long as the cluster lists the same groups.
type Match struct {
	Listing string   `json:"listing"`
	Names   []string `json:"names"`
}

// Ref is the name by which nodetend knows the group. It is not ok if there is no
// such group, or its tag holds something that can't be part of a parameter's name.
func (n Nodegroup) Ref(cluster string) (ref Ref, ok bool) {
	ref, err := ParseRef(cluster + "/" + n.SettingsName())
	return ref, err == nil && !ref.IsScope()
}

// Live is a node group with its ASG, which was read after it.
type Live struct {
	Nodegroup Nodegroup
	ASG       ASG
}

// Leaving reports whether there is no such group, or it is being deleted.
func (l Live) Leaving() bool { return l.Nodegroup.ARN == "" || l.Nodegroup.Status == Deleting }

// MissingASG reports whether the group has outlived the Auto Scaling group that it names.
func (l Live) MissingASG() bool {
	status := l.Nodegroup.Status
	return l.Nodegroup.ASG != "" && l.ASG.Name == "" && (status.Idle() || status == Updating)
}

// Trouble says what is wrong with the group itself, or "".
func (l Live) Trouble() string {
	switch n := l.Nodegroup; {
	case l.MissingASG():
		return fmt.Sprintf("the group's Auto Scaling group, %s, is missing", n.ASG)
	case n.Status == Deleting:
	case len(n.Issues) > 0:
		return fmt.Sprintf("the group is %s, and EKS reports %s", n.Status, Describe(n.Issues))
	case n.Status == Degraded:
		return "the group is DEGRADED, and EKS gives no reason"
	}
	return ""
}

// Remedy says what a person can do about the group's Trouble.
func (l Live) Remedy() string {
	if l.MissingASG() {
		return "create a new node group and delete this one, or try making the Auto Scaling group again with the same settings"
	}
	return "fix what EKS names; it clears the issue by itself afterwards"
}
