package eks

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Status is a node group's status.
type Status string

// The statuses.
const (
	Creating     Status = "CREATING"
	CreateFailed Status = "CREATE_FAILED"
	Active       Status = "ACTIVE"
	Updating     Status = "UPDATING"
	Degraded     Status = "DEGRADED"
	Deleting     Status = "DELETING"
	Deleted      Status = "DELETED" // never seen through the API, which no longer finds the group
)

// The update strategies.
const (
	StrategyDefault = "DEFAULT"
	StrategyMinimal = "MINIMAL"
)

// UpdateConfig says how a version update replaces nodes. At most one of the
// two numbers is set; with neither, one node goes at a time.
type UpdateConfig struct {
	MaxUnavailable           int    `json:"maxUnavailable,omitempty"`
	MaxUnavailablePercentage int    `json:"maxUnavailablePercentage,omitempty"`
	Strategy                 string `json:"updateStrategy,omitempty"`
}

type (
	// LaunchTemplate is a user's own launch template. EKS launches from a copy
	// that has its own name and version numbers.
	LaunchTemplate = ec2.LaunchTemplate
	// TemplateVersion is one version of it.
	TemplateVersion = ec2.TemplateVersion
)

// Software is what a group's nodes run, and what a version update changes.
type Software struct {
	Kubernetes      string
	Release         string // an AMI id for a custom AMI
	TemplateVersion int    // of the user's launch template; 0 without one
}

// Nodegroup is a managed node group. It stays readable after its deletion; one
// made again under the same name is another Nodegroup. Tags and Issues may be
// changed; the other fields are for reading.
type Nodegroup struct {
	Cluster   *Cluster
	Name, ARN string
	AMIType   AMIType
	Software
	Traits
	Config         UpdateConfig
	LaunchTemplate *LaunchTemplate
	ASG            *autoscaling.Group
	Tags           map[string]string
	Issues         []Issue // any makes the group DEGRADED
	// CreatedBy and DeletedBy are zero unless a function made the call.
	CreatedBy, DeletedBy wire.Caller

	service      *Service
	spec         Spec
	instanceType string // "" if the launch template names it
	status       Status // never Degraded, which follows from Health
	createdAt    time.Time
	modifiedAt   time.Time
	asgDeletedAt time.Time
	ownTemplate  *LaunchTemplate // EKS's copy

	scalingConfig autoscaling.Sizes
	seen, shown   int // counts of the resizes noticed, and of those that scalingConfig reflects

	updates  []*Update // oldest first
	byID     map[string]*Update
	byToken  map[string]*Update
	rollout  *rollout // the latest version update
	failWith Failure
	whenGone func()
}

// Status returns the status that DescribeNodegroup gives.
func (g *Nodegroup) Status() Status {
	if g.status == Active && len(g.Health()) > 0 {
		return Degraded
	}
	return g.status
}

// ScalingConfig returns the sizes as EKS knows them, which trail the Auto Scaling group's.
func (g *Nodegroup) ScalingConfig() autoscaling.Sizes { return g.scalingConfig }

// Updates returns the group's updates of both types, oldest first.
func (g *Nodegroup) Updates() []*Update { return slices.Clone(g.updates) }

// FailUpdates makes version updates fail from now on: NodeCreationFailure as
// new nodes never join, PodEvictionFailure as drains never end. "" ends that.
func (g *Nodegroup) FailUpdates(with Failure) { g.failWith = with }

func (g *Nodegroup) setStatus(status Status) {
	g.status, g.modifiedAt = status, g.service.engine.Now()
	for _, observe := range g.service.statusObservers {
		observe(g)
	}
}

func (g *Nodegroup) resized(change autoscaling.Resize) {
	if change.Operation == autoscaling.DeleteGroup {
		g.loseASG()
		return
	}
	rolling := g.rollout != nil && g.rollout.running()
	if !rolling || !g.service.options.HidesSurge {
		g.showLater(change.To)
	}
	if rolling {
		g.rollout.resized(change)
	}
}

// showLater lets scalingConfig catch up with sizes, unless it has newer ones by then.
func (g *Nodegroup) showLater(sizes autoscaling.Sizes) {
	g.seen++
	n := g.seen
	g.service.engine.After(g.service.options.ConfigLag, func() {
		if n > g.shown {
			g.scalingConfig, g.shown = sizes, n
		}
	})
}

// nextCopy adds a version to EKS's copy of the launch template.
func (g *Nodegroup) nextCopy(t autoscaling.Template, software Software) autoscaling.Template {
	t.Image, t.InstanceType, t.Architecture = software.Release, g.instanceType, g.AMIType.Architecture()
	if t.InstanceType == "" {
		t.InstanceType = g.LaunchTemplate.Versions[software.TemplateVersion-1].InstanceType
	}
	version := TemplateVersion{InstanceType: t.InstanceType, CreatedAt: g.service.engine.Now()}
	if g.AMIType.Family == Custom {
		version.Image = t.Image
	}
	g.ownTemplate.Versions = append(g.ownTemplate.Versions, version)
	t.Version = len(g.ownTemplate.Versions)
	return t
}
