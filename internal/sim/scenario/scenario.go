// Package scenario is the simulator's file format: a fleet, what is done to it,
// and what should come of that. docs/simulator.md describes every key.
package scenario

import (
	"cmp"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
)

// The limits of a scenario, over all its sites.
const (
	MaxFileSize  = 4 << 20
	MaxSites     = 100
	MaxGroups    = 4000
	MaxNodes     = 20_000 // in all groups together
	MaxPods      = 10_000
	MaxSteps     = 10_000
	MaxRun       = Duration(90 * day)
	MaxGroupDays = 1000 // the number of groups times the length of the run
)

// Scenario is one file. Build one in code from New and NewGroup, which have the defaults.
type Scenario struct {
	About      string        `key:"about"`
	Start      Instant       `key:"start"`
	Run        Duration      `key:"run"`
	Seed       uint64        `key:"seed"`
	EKS        EKS           `key:"eks"`
	Events     Events        `key:"events"`
	Faults     Faults        `key:"faults"`
	Account    Account       `key:"account"`
	Stack      Map[Setting]  `key:"stack"`
	Groups     Map[Group]    `key:"groups"`
	Workloads  Map[Workload] `key:"workloads"`
	Images     []Image       `key:"images"`
	Parameters Map[Verbatim] `key:"parameters"`
	Sites      Map[Site]     `key:"sites"`
	Steps      []Step        `key:"steps"`
	Expect     Map[Expect]   `key:"expect"`
	// DrainFunctions are further ones, each with the clusters that only it reaches.
	DrainFunctions Map[[]string] `key:"drain-functions"`
	// PassesWithout says why the expectations hold even with no stack installed.
	PassesWithout string `key:"passes-without"`

	lines map[string]int // by path, if it was read from a file
	site  string         // set in one site's part of a scenario
}

// New returns a scenario with no groups and every default.
func New() *Scenario {
	s := &Scenario{}
	s.setDefaults()
	return s
}

func (s *Scenario) setDefaults() {
	s.Start = Instant{time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)}
	s.Run = Duration(time.Hour)
	s.Seed = 1
	s.EKS.setDefaults()
}

// Events holds the shares of EventBridge deliveries that go wrong.
type Events struct {
	Lose   Share `key:"lose"`
	Repeat Share `key:"repeat"`
	Late   Share `key:"late"`
}

// Faults holds what goes wrong with nodetend's AWS calls.
type Faults struct {
	Throttle   Share `key:"throttle"`
	Crash      Share `key:"crash"`
	EmptyPages Share `key:"empty-pages"`
	StaleReads Share `key:"stale-reads"`
	RateLimit  int   `key:"rate-limit" range:"0..100000"` // calls a second to each service; 0 is no limit
}

// Account limits how many nodes can run. A limit of 0 is none.
type Account struct {
	// VCPUs is the quota for each class of instance, and Addresses what each subnet has for nodes and their pods.
	VCPUs     int `key:"vcpus" range:"0..1000000"`
	Addresses int `key:"addresses" range:"0..65531"`
	// Unreadable denies the reads of both.
	Unreadable bool `key:"unreadable"`
}

// Group is a node group as it starts.
type Group struct {
	Size           Size         `key:"size" required:"true"`
	Zones          int          `key:"zones" range:"1..6"`
	Kubernetes     Version      `key:"kubernetes"`
	AMIType        AMIType      `key:"ami-type"`
	Release        string       `key:"release"`
	MaxUnavailable Unavailable  `key:"max-unavailable"`
	UpdateStrategy string       `key:"update-strategy" oneof:"DEFAULT|MINIMAL"`
	Status         string       `key:"status" oneof:"ACTIVE|DEGRADED"`
	InstanceType   string       `key:"instance-type"`
	RealName       string       `key:"real-name"`
	Tags           Map[Setting] `key:"tags"`

	Labels         Map[Setting] `key:"labels"`
	Taints         []Taint      `key:"taints"`
	CapacityType   string       `key:"capacity-type" oneof:"ON_DEMAND|SPOT|CAPACITY_BLOCK"`
	OtherTypes     []string     `key:"other-types"`
	CloudFormation bool         `key:"cloudformation"`
	LaunchTemplate string       `key:"launch-template" oneof:"none|with-type|without-type"`
	Image          ImageID      `key:"image"`
	Snapshot       bool         `key:"snapshot"`

	Suspended   []Process `key:"suspended"`
	ProtectsNew bool      `key:"protects-new-instances"`
	WarmPool    int       `key:"warm-pool" range:"0..1000"`

	SelfManaged     bool    `key:"self-managed"`
	MixedInstances  string  `key:"mixed-instances" oneof:"none|plain|weighted"`
	TemplateVersion string  `key:"template-version" oneof:"number|$Latest|$Default"`
	ClusterTag      string  `key:"cluster-tag"`
	OverrideImage   ImageID `key:"override-image"`

	// Standby is the other half of a pair. In code, start it from NewStandby.
	Standby *Group `key:"standby"`
}

// NewGroup returns a group of that size with every default.
func NewGroup(size Size) Group {
	var g Group
	g.setDefaults()
	g.Size = size
	return g
}

func (g *Group) setDefaults() {
	*g = Group{
		Zones: 3, Kubernetes: "1.33", AMIType: "AL2023_x86_64_STANDARD", MaxUnavailable: Unavailable{N: 1},
		Status: string(eks.Active), InstanceType: defaultType,
		CapacityType: "ON_DEMAND", LaunchTemplate: None, MixedInstances: None, TemplateVersion: "number",
	}
}

// StartingRelease is the group's image or release, or by default one that suits its AMI type and version.
func (g Group) StartingRelease() string {
	return cmp.Or(string(g.Image), g.Release, g.StartingAMIType().Details().SampleRelease(string(g.Kubernetes)))
}

// Split divides "prod/web" into its cluster and group.
func Split(name string) (cluster, group string) {
	cluster, group, _ = strings.Cut(name, "/")
	return cluster, group
}
