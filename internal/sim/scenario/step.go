package scenario

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/eks"
)

// Step is something that the outside world does. It has At or When, and one action.
type Step struct {
	At   *Duration `key:"at"`
	When *When     `key:"when"`
	Site string    `key:"site"`
	// Standby aims the action at the half of a pair that is not in use.
	Standby bool `key:"standby"`

	Put           Map[Verbatim] `key:"put"`
	PutSecure     Map[Verbatim] `key:"put-secure"`
	Delete        []string      `key:"delete"`
	Autoscaler    *Autoscaler   `key:"autoscaler"`
	Resize        *Resize       `key:"resize"`
	Publish       *Publish      `key:"publish"`
	RefuseRelease string        `key:"refuse-release"`
	AcceptRelease string        `key:"accept-release"`
	Update        *Update       `key:"update"`
	FailUpdates   *FailUpdates  `key:"fail-updates"`
	FailLaunches  *FailLaunches `key:"fail-launches"`
	Health        *Health       `key:"health"`
	Alarm         *Alarm        `key:"alarm"`
	Tag           *Tag          `key:"tag"`
	CreateGroup   *CreateGroup  `key:"create-group"`
	DeleteGroup   string        `key:"delete-group"`
	RecreateGroup string        `key:"recreate-group"`
	Events        *Events       `key:"events"`
	Faults        *Faults       `key:"faults"`
	Abort         *Abort        `key:"abort"`
	LoseTable     bool          `key:"lose-table"`

	Cordon           *Nodes        `key:"cordon"`
	DisableScaleDown *Nodes        `key:"disable-scale-down"`
	StopKubelet      *Nodes        `key:"stop-kubelet"`
	Restart          *Nodes        `key:"restart"`
	Budget           *Budget       `key:"budget"`
	RefusePods       *Pods         `key:"refuse-pods"`
	AdmitPods        *Pods         `key:"admit-pods"`
	Access           *Access       `key:"access"`
	Image            *Image        `key:"image"`
	EditTemplate     *EditTemplate `key:"edit-template"`
	Suspend          *Suspend      `key:"suspend"`
	RefreshInstances string        `key:"refresh-instances"`
	DeleteASG        string        `key:"delete-asg"`

	UpgradeCluster  *UpgradeCluster `key:"upgrade-cluster"`
	RollBackCluster string          `key:"roll-back-cluster"`
	Hub             string          `key:"hub" oneof:"granted|unreachable"`
}

// HubUnreachable is the value of a step's Hub that cuts it off.
const HubUnreachable = "unreachable"

// When is the moment at which a group's update first enters a phase.
type When struct {
	Group string    `key:"group" required:"true"`
	Phase eks.Phase `key:"phase" required:"true" oneof:"setup|scale-up|upgrade|scale-down|end"`
}

// Autoscaler sets a group's desired size, or moves it by Add, as Cluster Autoscaler would.
type Autoscaler struct {
	Group   string `key:"group" required:"true"`
	Desired *int   `key:"desired" range:"0..20000"`
	Add     *int   `key:"add" range:"-20000..20000"`
	// Stale counts Add from the size of a minute ago.
	Stale bool `key:"stale"`
}

// Resize is someone else's UpdateNodegroupConfig.
type Resize struct {
	Group   string `key:"group" required:"true"`
	Min     *int   `key:"min" range:"0..20000"`
	Desired *int   `key:"desired" range:"0..20000"`
	Max     *int   `key:"max" range:"1..20000"`
}

// Publish moves the public parameters that the release suits.
type Publish struct {
	Release    string  `key:"release" required:"true"`
	AMIType    AMIType `key:"ami-type"`
	Kubernetes Version `key:"kubernetes"`
}

// Update is someone else's UpdateNodegroupVersion. No release means the latest.
type Update struct {
	Group   string `key:"group" required:"true"`
	Release string `key:"release"`
	// Kubernetes is by default the version that the release names.
	Kubernetes Version `key:"kubernetes"`
}

// UpgradeCluster moves a control plane to a newer Kubernetes version, at once.
type UpgradeCluster struct {
	Cluster    string  `key:"cluster" required:"true"`
	Kubernetes Version `key:"kubernetes" required:"true"`
}

// FailUpdates makes a group's updates fail from now on, or with the code "none" no longer.
type FailUpdates struct {
	Group string `key:"group" required:"true"`
	Code  string `key:"code" required:"true" oneof:"NodeCreationFailure|PodEvictionFailure|none"`
}

// FailLaunches makes a group's launches fail from now on, or with the reason "none" no longer.
type FailLaunches struct {
	Group  string `key:"group" required:"true"`
	Reason string `key:"reason"`
	// KMSKey makes the instances die as they start, for want of their volumes' key.
	KMSKey bool `key:"kms-key"`
}

// Health gives a node group this one health issue of its own, or with the issue "none" takes it away.
type Health struct {
	Group string `key:"group" required:"true"`
	Issue string `key:"issue" required:"true"`
}

// Suspend stops some processes of a group's Auto Scaling group, and resumes all others.
type Suspend struct {
	Group     string    `key:"group" required:"true"`
	Processes []Process `key:"processes" required:"true"`
}

// Alarm sets the state of a CloudWatch alarm, and makes it if need be.
type Alarm struct {
	Name      string `key:"name" required:"true"`
	State     string `key:"state" required:"true" oneof:"OK|ALARM|INSUFFICIENT_DATA"`
	Composite bool   `key:"composite"`
}

// Tag sets tags on a node group. An empty value removes the tag.
type Tag struct {
	Group string       `key:"group" required:"true"`
	Tags  Map[Setting] `key:"tags" required:"true"`
}

// CreateGroup is someone's CreateNodegroup.
type CreateGroup struct {
	Name string `key:"group" required:"true"`
	Group
}

// Abort stops a group's running execution, or the next to enter State.
type Abort struct {
	Group string `key:"group" required:"true"`
	State string `key:"state"`
}

// AllGroups returns the groups that exist at the start, then those that steps create. A pair is one group.
// In a scenario with sites, ask each site's part of its Layout.
func (s *Scenario) AllGroups() Map[Group] {
	all := slices.Clone(s.Groups)
	for _, step := range s.Steps {
		if c := step.CreateGroup; c != nil && !step.Standby {
			all = append(all, Entry[Group]{c.Name, c.Group})
		}
	}
	return all
}

// Group returns the name of the group that the step acts on, if it acts on one.
func (s Step) Group() string { return *s.group() }

// own replaces what p points at by a copy, so that changing it changes no other step.
func own[T any](p **T) *T {
	*p = new(**p)
	return *p
}

// group returns where the step names its group, ready to be changed. The text there is empty if it acts on none.
func (s *Step) group() *string {
	switch {
	case s.Autoscaler != nil:
		return &own(&s.Autoscaler).Group
	case s.Resize != nil:
		return &own(&s.Resize).Group
	case s.Update != nil:
		return &own(&s.Update).Group
	case s.FailUpdates != nil:
		return &own(&s.FailUpdates).Group
	case s.FailLaunches != nil:
		return &own(&s.FailLaunches).Group
	case s.Health != nil:
		return &own(&s.Health).Group
	case s.Tag != nil:
		return &own(&s.Tag).Group
	case s.CreateGroup != nil:
		return &own(&s.CreateGroup).Name
	case s.Cordon != nil:
		return &own(&s.Cordon).Group
	case s.DisableScaleDown != nil:
		return &own(&s.DisableScaleDown).Group
	case s.StopKubelet != nil:
		return &own(&s.StopKubelet).Group
	case s.Restart != nil:
		return &own(&s.Restart).Group
	case s.EditTemplate != nil:
		return &own(&s.EditTemplate).Group
	case s.Suspend != nil:
		return &own(&s.Suspend).Group
	case s.Abort != nil:
		return &own(&s.Abort).Group
	case s.DeleteGroup != "":
		return &s.DeleteGroup
	case s.RecreateGroup != "":
		return &s.RecreateGroup
	case s.RefreshInstances != "":
		return &s.RefreshInstances
	default:
		return &s.DeleteASG
	}
}

// action returns the key of the step's one action, or what is wrong with its form.
func (s Step) action() (string, error) {
	var actions, given []string
	for _, field := range keyedFields(reflect.TypeOf(s)) {
		if key := field.Tag.Get("key"); !slices.Contains([]string{"at", "when", "site", "standby"}, key) {
			actions = append(actions, key)
			if !reflect.ValueOf(s).FieldByIndex(field.Index).IsZero() {
				given = append(given, key)
			}
		}
	}
	switch {
	case len(given) == 0:
		return "", fmt.Errorf("found no action; expected %s", alternatives(actions))
	case len(given) > 1:
		return "", fmt.Errorf("found %s; expected one action in a step", strings.Join(given, " and "))
	}
	return given[0], nil
}
