package autoscaling

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

type groupsXML struct {
	Groups    []groupXML `xml:"AutoScalingGroups>member"`
	NextToken string     `xml:",omitempty"`
}

type groupXML struct {
	AutoScalingGroupName, AutoScalingGroupARN string
	MinSize, DesiredCapacity, MaxSize         int

	LaunchConfigurationName string `xml:",omitempty"`
	LaunchTemplate          *templateXML
	MixedInstancesPolicy    *policyXML
	Operator                *operatorXML
	WarmPoolConfiguration   *warmPoolXML
	WarmPoolSize            int `xml:",omitempty"`

	AvailabilityZones   []string      `xml:"AvailabilityZones>member"`
	Instances           []instanceXML `xml:"Instances>member"`
	Tags                []tagXML      `xml:"Tags>member"`
	TerminationPolicies []string      `xml:"TerminationPolicies>member"`
	SuspendedProcesses  []processXML  `xml:"SuspendedProcesses>member"`
	Status              string        `xml:",omitempty"`

	VPCZoneIdentifier, HealthCheckType, CreatedTime string
	DefaultCooldown                                 int
	NewInstancesProtectedFromScaleIn                bool
}

type templateXML struct {
	ID      string `xml:"LaunchTemplateId"`
	Name    string `xml:"LaunchTemplateName"`
	Version string
}

type policyXML struct {
	Template  *templateXML `xml:"LaunchTemplate>LaunchTemplateSpecification"`
	Overrides []Override   `xml:"LaunchTemplate>Overrides>member"`
}

type operatorXML struct{ Principal string }

type processXML struct{ ProcessName, SuspensionReason string }

type warmPoolXML struct {
	MinSize, MaxGroupPreparedCapacity int
	PoolState                         string
}

type instanceXML struct {
	ID                                           string `xml:"InstanceId"`
	InstanceType, AvailabilityZone, HealthStatus string
	LifecycleState                               State
	LaunchTemplate                               *templateXML
	LaunchConfigurationName, WeightedCapacity    string `xml:",omitempty"`
	ProtectedFromScaleIn                         bool
}

type tagXML struct {
	ResourceID               string `xml:"ResourceId"`
	ResourceType, Key, Value string
	PropagateAtLaunch        bool
}

func (t Template) xml() *templateXML {
	if t.Configuration != "" {
		return nil
	}
	return &templateXML{t.ID, t.Name, strconv.Itoa(t.Version)}
}

func (g *Group) xml(withInstances bool) groupXML {
	out := groupXML{
		AutoScalingGroupName: g.Name,
		AutoScalingGroupARN:  g.ARN,
		MinSize:              g.sizes.Min,
		DesiredCapacity:      g.sizes.Desired,
		MaxSize:              g.sizes.Max,
		AvailabilityZones:    g.Zones,
		TerminationPolicies:  []string{"Default"},
		VPCZoneIdentifier:    strings.Join(g.Subnets(), ","),
		HealthCheckType:      "EC2",
		CreatedTime:          timestamp(g.createdAt),
		DefaultCooldown:      300,
	}
	out.NewInstancesProtectedFromScaleIn = g.settings.ProtectsNew
	for _, process := range g.settings.Suspended {
		out.SuspendedProcesses = append(out.SuspendedProcesses, processXML{process, "User suspended"})
	}
	if n := len(g.warm); n > 0 {
		out.WarmPoolConfiguration, out.WarmPoolSize = &warmPoolXML{MinSize: n, PoolState: "Stopped"}, n
	}
	switch s := g.Source; {
	case g.managed:
		out.MixedInstancesPolicy = &policyXML{g.template.xml(), []Override{{InstanceType: g.template.InstanceType}}}
		out.TerminationPolicies = []string{"AllocationStrategy", "OldestLaunchTemplate", "OldestInstance"}
	case s == nil:
		out.LaunchTemplate, out.LaunchConfigurationName = g.template.xml(), g.template.Configuration
	case s.Mixed:
		out.MixedInstancesPolicy = &policyXML{&templateXML{s.Template.ID, s.Template.Name, s.Version}, slices.Clone(s.Overrides)}
	default:
		out.LaunchTemplate = &templateXML{s.Template.ID, s.Template.Name, s.Version}
	}
	if g.Operator != "" {
		out.Operator = &operatorXML{g.Operator}
	}
	if g.deleting {
		out.Status = "Delete in progress"
	}
	for _, key := range slices.Sorted(maps.Keys(g.Tags)) {
		out.Tags = append(out.Tags, tagXML{g.Name, "auto-scaling-group", key, g.Tags[key], !g.unpropagated[key]})
	}
	if withInstances {
		for _, i := range g.instances {
			t := i.Template
			out.Instances = append(out.Instances, instanceXML{
				i.ID, t.InstanceType, i.Zone, "Healthy", i.State, t.xml(), t.Configuration, t.Weight, i.Protected,
			})
		}
		// The order of the ids, which are random, gives no hint of age.
		slices.SortFunc(out.Instances, func(a, b instanceXML) int { return strings.Compare(a.ID, b.ID) })
	}
	return out
}

type activitiesXML struct {
	Activities []activityXML `xml:"Activities>member"`
	NextToken  string        `xml:",omitempty"`
}

type activityXML struct {
	ID                                        string `xml:"ActivityId"`
	AutoScalingGroupName, AutoScalingGroupARN string
	Description, Cause, Details               string
	StatusCode, StartTime                     string
	StatusMessage, EndTime                    string `xml:",omitempty"`
	Progress                                  int
}

func (a *activity) xml() activityXML {
	out := activityXML{
		ID:                   a.id,
		AutoScalingGroupName: a.group.Name,
		AutoScalingGroupARN:  a.group.ARN,
		Description:          a.description,
		Cause:                a.cause,
		Details:              fmt.Sprintf(`{"Subnet ID":%q,"Availability Zone":%q}`, subnet(a.zone), a.group.Zones[a.zone]),
		StatusCode:           a.status,
		StatusMessage:        a.message,
		StartTime:            timestamp(a.start),
		Progress:             50,
	}
	if !a.end.IsZero() {
		out.EndTime, out.Progress = timestamp(a.end), 100
	}
	return out
}
