// Package report is the outcome of a simulated run, taken from the simulated
// world and never from what nodetend says of itself.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Report is what `nodetend simulate --json` prints.
type Report struct {
	OK        bool                `json:"ok"`
	Failures  []string            `json:"failures"`
	Seed      uint64              `json:"seed"`
	Groups    map[string]Group    `json:"groups"`
	Workloads map[string]Workload `json:"workloads"`
	Writes    []Write             `json:"writes"`
	Notices   []Notice            `json:"notices"`
	Usage     Usage               `json:"usage"`

	// Moments is the story of the run, in order, for the timeline.
	Moments []Moment `json:"-"`
}

// HasUpdates reports whether anyone started a version update, or a switch that stands for one.
func (r *Report) HasUpdates() bool {
	for _, g := range r.Groups {
		if len(g.Updates) > 0 || slices.ContainsFunc(g.Replacements, Replacement.ChangesRelease) {
			return true
		}
	}
	return false
}

// Seconds is a time, counted from the scenario's start.
type Seconds time.Duration

// MarshalJSON writes a number of seconds, to the millisecond.
func (s Seconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, float64(time.Duration(s).Milliseconds())/1000, 'f', -1, 64), nil
}

// Group is a node group at the end of the run.
type Group struct {
	Size               string         `json:"size"`
	Release            string         `json:"release"`
	Kubernetes         string         `json:"kubernetes"`
	MaxUnavailable     any            `json:"maxUnavailable"` // a count, a percentage such as "33%", or nil for a self-managed group
	UpdateStrategy     *string        `json:"updateStrategy"`
	Deleted            bool           `json:"deleted,omitempty"`
	Nodes              int            `json:"nodes"`
	Lowest             int            `json:"lowest"`
	Highest            int            `json:"highest"`
	Replaced           int            `json:"replaced"` // of the nodes in service at the start, how many no longer are
	Protected          int            `json:"protected"`
	Cordoned           int            `json:"cordoned"`
	Zones              []int          `json:"zones"`
	InstanceTypes      map[string]int `json:"instanceTypes"`
	Images             map[string]int `json:"images"`
	Launches           Launch         `json:"launches"`
	TemplateVersions   int            `json:"templateVersions"`
	Updates            []Update       `json:"updates"`
	Replacements       []Replacement  `json:"replacements"`
	SurplusNodeMinutes float64        `json:"surplusNodeMinutes"`
	Standby            *Standby       `json:"standby,omitempty"`

	// Listed is the number of instances in the group's ASG at each change, for the chart.
	Listed Series `json:"-"`
}

// Standby is the half of a pair that is not in use.
type Standby struct {
	Name         string `json:"name"`
	Size         string `json:"size"`
	Nodes        int    `json:"nodes"`
	Release      string `json:"release"`
	Kubernetes   string `json:"kubernetes"`
	InstanceType string `json:"instanceType"`
	// Updates counts those that either half had while it was an empty standby.
	Updates int `json:"updates"`
	// Discovered says that Cluster Autoscaler would find it by its tags.
	Discovered bool `json:"discovered"`
	Deleted    bool `json:"deleted,omitempty"`
}

// Launch is what a group's next node would be made of.
type Launch struct {
	InstanceType string `json:"instanceType"`
	Image        string `json:"image"`
}

// Update is one version update. A nil time did not come.
type Update struct {
	By             string   `json:"by"`
	Release        string   `json:"release"`
	Status         string   `json:"status"`
	Lowest         int      `json:"lowest"`
	StartedAt      Seconds  `json:"startedAt"`
	PodsMovedAt    *Seconds `json:"podsMovedAt"`
	OldNodesGoneAt *Seconds `json:"oldNodesGoneAt"`
	SurplusGoneAt  *Seconds `json:"surplusGoneAt"`
	EndedAt        *Seconds `json:"endedAt"`
	// FromKubernetes and Kubernetes are set if the update crosses versions.
	FromKubernetes string `json:"fromKubernetes,omitempty"`
	Kubernetes     string `json:"kubernetes,omitempty"`
}

// OverAt is when the update had ended and its surplus had left, which can be later. It is nil until both have happened.
func (u Update) OverAt() *Seconds {
	switch {
	case u.EndedAt == nil || u.Status != "Successful" || u.OldNodesGoneAt == nil:
		return u.EndedAt
	case u.SurplusGoneAt == nil:
		return nil
	}
	return new(max(*u.EndedAt, *u.SurplusGoneAt))
}

// Switch is the kind of a pair's Replacement.
const Switch = "switch"

// RolledBack is the status of a Replacement that was undone.
const RolledBack = "RolledBack"

// Replacement is a change of all nodes by nodetend: through a twin, by a switch to a standby, or by recycling.
type Replacement struct {
	Kind           string   `json:"kind"` // replace, switch or recycle
	Status         string   `json:"status"`
	StartedAt      Seconds  `json:"startedAt"`
	PodsMovedAt    *Seconds `json:"podsMovedAt"`
	OldNodesGoneAt *Seconds `json:"oldNodesGoneAt"`
	EndedAt        *Seconds `json:"endedAt"`
	// ExtraNodeMinutes sums the instances listed beyond the desired size at the start.
	ExtraNodeMinutes float64 `json:"extraNodeMinutes"`

	// Only a switch has these: the releases of its halves, and when the pods that it had moved were all Ready on the old half again.
	FromRelease string   `json:"fromRelease,omitempty"`
	Release     string   `json:"release,omitempty"`
	PodsBackAt  *Seconds `json:"podsBackAt,omitempty"`
	// StandbyUpdate is how long the new half's last update took while it was empty, if it had one.
	StandbyUpdate Seconds `json:"standbyUpdate,omitempty"`
}

// ChangesRelease reports whether this is a switch that an update in place could stand in for.
func (r Replacement) ChangesRelease() bool { return r.Kind == Switch && r.Release != r.FromRelease }

// Workload is a set of pods.
type Workload struct {
	Ready       int `json:"ready"`
	LowestReady int `json:"lowestReady"`
	Dropped     int `json:"dropped,omitempty"`
	// FirstLossAt is when it first lost a Ready pod, to anyone.
	FirstLossAt *Seconds `json:"firstLossAt"`
	// Moves counts the Ready pods that were evicted or went with their node, for the timeline and the benchmarks.
	Moves int `json:"-"`
}

// Write is a call by nodetend to change EKS, an ASG or EC2.
type Write struct {
	At    Seconds    `json:"at"`
	Site  string     `json:"site,omitempty"`
	Group string     `json:"group"`
	Call  string     `json:"call"`
	Input WriteInput `json:"input"`
	Error *string    `json:"error"` // AWS's code, if it refused
	// Repeat says that AWS knew the call's token, and did nothing more.
	Repeat bool `json:"repeat,omitempty"`
	// Standby says that the call was for the half of a pair that was not in use.
	Standby bool `json:"standby,omitempty"`
}

// WriteInput holds the parts of a Write that were sent.
type WriteInput struct {
	Min       *int   `json:"min,omitempty"`
	Desired   *int   `json:"desired,omitempty"`
	Max       *int   `json:"max,omitempty"`
	Release   string `json:"release,omitempty"`
	Instances int    `json:"instances,omitempty"`
	Protected *bool  `json:"protected,omitempty"`
	// Tags has the keys of the tags that were written or deleted, with a space between them.
	Tags string `json:"tags,omitempty"`

	// Kubernetes is set where it differs from the group's own version.
	Kubernetes string `json:"kubernetes,omitempty"`
	// Nodegroup is set where the group's name alone does not say which half is meant.
	Nodegroup       string `json:"nodegroup,omitempty"`
	InstanceType    string `json:"instanceType,omitempty"`
	Image           string `json:"image,omitempty"`
	TemplateVersion string `json:"templateVersion,omitempty"`

	MaxUnavailable           int    `json:"maxUnavailable,omitempty"`
	MaxUnavailablePercentage int    `json:"maxUnavailablePercentage,omitempty"`
	Strategy                 string `json:"strategy,omitempty"`
}

// String gives the parts that were sent, as a person would list them.
func (in WriteInput) String() string {
	var parts []string
	add := func(sent bool, format string, value any) {
		if sent {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	add(in.Nodegroup != "", "%s", in.Nodegroup)
	for i, size := range []*int{in.Min, in.Desired, in.Max} {
		if size != nil {
			add(true, []string{"min", "desired", "max"}[i]+" %d", *size)
		}
	}
	add(in.Tags != "", "%s", in.Tags)
	add(in.Release != "", "to %s", in.Release)
	add(in.Kubernetes != "", "Kubernetes %s", in.Kubernetes)
	add(in.InstanceType != "", "type %s", in.InstanceType)
	add(in.Image != "", "image %s", in.Image)
	add(in.TemplateVersion != "", "launch template version %s", in.TemplateVersion)
	add(in.MaxUnavailable != 0, "max-unavailable %d", in.MaxUnavailable)
	add(in.MaxUnavailablePercentage != 0, "max-unavailable %d%%", in.MaxUnavailablePercentage)
	add(in.Strategy != "", "strategy %s", in.Strategy)
	add(in.Protected != nil && *in.Protected, "on, for %s", Nodes(in.Instances))
	add(in.Protected != nil && !*in.Protected, "off, for %s", Nodes(in.Instances))
	return strings.Join(parts, ", ")
}

// Nodes gives "1 node" or "n nodes".
func Nodes(n int) string { return Count(n, "node") }

// Count gives a number of things, with the noun in the plural unless there is one.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Notice is an event that nodetend published.
type Notice struct {
	At      Seconds `json:"at"`
	Site    string  `json:"site,omitempty"`
	Group   string  `json:"group"`
	Type    string  `json:"type"`
	Code    string  `json:"code,omitempty"`
	Message string  `json:"message"`
	Phases  []Phase `json:"phases,omitempty"`
	// Change is the notice's own account of an update, as it was sent.
	Change json.RawMessage `json:"change,omitempty"`
}

// Phase is how long a notice says that one part of an update took.
type Phase struct {
	Name    string `json:"name"`
	Seconds int    `json:"seconds"`
}

// Usage counts what AWS would bill, from the scenario's start.
type Usage struct {
	Executions  int            `json:"executions"`
	Transitions int            `json:"transitions"`
	Invocations int            `json:"invocations"`
	Calls       map[string]int `json:"calls"`
	// PeakRates has the most calls a second over any RateWindow, for the services whose quotas the whole account shares.
	PeakRates map[string]float64 `json:"peakRates"`
}

// Kind tells the moments of a run apart.
type Kind int

// The kinds of Moment.
const (
	Outside  Kind = iota // a step of the scenario
	Progress             // EKS or an ASG moved on
	Look                 // nodetend read the group and chose what comes next
	Call                 // nodetend changed something
	Told                 // nodetend gave a notice
	Trouble              // a refused call, a failed update or execution
)

// Moment is one line of the timeline.
type Moment struct {
	At    Seconds
	Kind  Kind
	Who   string
	Site  string // empty in a scenario without sites
	Group string // empty if it concerns no one group
	What  string
	Why   string
	// Routine is set on a step that every such piece of work has, and that a short account can do without.
	Routine bool
}

// Subject is the moment's group, or else its site, or else "".
func (m Moment) Subject() string { return cmp.Or(m.Group, m.Site) }
