// Package change describes a change of a group's nodes, and remembers how earlier ones went.
package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Kind is a way of changing a group's nodes.
type Kind string

// The kinds. EKS does the work of the first, and nodetend that of the others.
const (
	InPlace Kind = "in-place"
	Replace Kind = "replace"
	Switch  Kind = "switch"
	Recycle Kind = "recycle"
	ScaleIn Kind = "scale-in"
)

// Change is what a group's nodes are to be replaced with, and how.
type Change struct {
	Kind Kind `json:"kind"`
	// From and To are for people: a release, instance types or an image.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Goal says which Tries the change counts against.
	Goal string `json:"goal,omitempty"`
	// Backward marks a rollback to what the group ran before. Its first try is an Emergency, which most gates let through.
	Backward  bool `json:"backward,omitempty"`
	Emergency bool `json:"emergency,omitempty"`

	Cause notice.Cause `json:"cause,omitempty"`

	// Release is set whenever the change brings another AMI, be it AWS's or the user's own.
	Release string `json:"release,omitempty"`
	// Undoes is the release that the change leaves because the setting rollback lists it.
	Undoes string `json:"undoes,omitempty"`
	// Kubernetes is set only if the change is to another version, which is then that of Release.
	Kubernetes     string `json:"kubernetes,omitempty"`
	FromKubernetes string `json:"fromKubernetes,omitempty"`
	// Asked is what instance-type and image ask for, and Replaces what the group has in its place.
	Asked    Shape `json:"asked,omitzero"`
	Replaces Shape `json:"replaces,omitzero"`
	// Types are for the group's own list of types, or its policy's.
	Types []string `json:"types,omitempty"`
	// NewVersion is the launch template version to add, if one is needed. Template is the version to use.
	NewVersion NewVersion     `json:"newVersion,omitzero"`
	Template   group.Template `json:"template,omitzero"`

	// Renews is set if the change only replaces nodes, for the setting restart or max-age.
	Renews Renewal `json:"renews,omitzero"`

	// Leaves is the half of a pair that a switch leaves, if only a switch back to it as it is can undo the change.
	Leaves string `json:"leaves,omitempty"`

	// Published is when Release came out.
	Published time.Time `json:"published,omitzero"`
}

// Renewal tells the nodes that a change replaces with others of their kind.
type Renewal struct {
	// Before is the time after which a node must have been launched to stay.
	Before time.Time `json:"before"`
	// Nodes are the instances to replace, the oldest first. Named is set if someone has asked for just these.
	Nodes []string `json:"nodes,omitempty"`
	Named bool     `json:"named,omitempty"`
	// Passes is the goal of a change that the cluster holds, and that the renewal therefore makes no way for.
	Passes string `json:"passes,omitempty"`
	// MaxAge is that setting's value, if it is the cause.
	MaxAge time.Duration `json:"maxAge,omitempty"`
}

// IsZero reports whether there is no renewal.
func (r Renewal) IsZero() bool { return r.Before.IsZero() }

// Replaces reports whether a member is one of those to replace.
func (r Renewal) Replaces(i group.Instance) bool { return i.Counts() && slices.Contains(r.Nodes, i.ID) }

// Shape is what nodes are made of. A field that is empty is not part of the change.
type Shape struct {
	Types []string `json:"types,omitempty"`
	Image string   `json:"image,omitempty"`
}

// IsZero reports whether the shape says nothing.
func (s Shape) IsZero() bool { return len(s.Types) == 0 && s.Image == "" }

// Within reports whether another shape has all that this one says.
func (s Shape) Within(other Shape) bool {
	return (len(s.Types) == 0 || group.SameTypes(s.Types, other.Types)) && (s.Image == "" || s.Image == other.Image)
}

// Meets reports whether another shape has this one's types, or its image.
func (s Shape) Meets(other Shape) bool {
	sameTypes := len(s.Types) > 0 && group.SameTypes(s.Types, other.Types)
	sameImage := s.Image != "" && s.Image == other.Image
	return sameTypes || sameImage
}

// Over returns another shape with all that this one says.
func (s Shape) Over(other Shape) Shape {
	if len(s.Types) > 0 {
		other.Types = s.Types
	}
	other.Image = cmp.Or(s.Image, other.Image)
	return other
}

func (s Shape) String() string {
	if len(s.Types) > 0 && s.Image != "" {
		return phrase.List(s.Types) + " and " + s.Image
	}
	return phrase.List(s.Types) + s.Image
}

// NewVersion is a launch template version with another type or image than its source.
type NewVersion struct {
	Source group.Template `json:"source"`
	Type   string         `json:"type,omitempty"`
	Image  string         `json:"image,omitempty"`
}

// PlainRecycle reports whether the change only replaces nodes that are older than their launch template.
func (c Change) PlainRecycle() bool {
	return c.Kind == Recycle && c.Renews.IsZero() && c.Asked.IsZero() && c.Replaces.IsZero() && c.NewVersion == NewVersion{}
}

// OnlyRenews reports whether the new nodes are of the same kind as the old. A restart of a pair may bring another.
func (c Change) OnlyRenews() bool { return !c.Renews.IsZero() && c.Leaves == "" }

// Returns reports whether the change takes a pair back to the half that it has left, as that is.
func (c Change) Returns() bool { return c.Backward && c.Leaves != "" }

// Removes reports whether the change may take a member away. Only a renewal in the group itself leaves some alone.
func (c Change) Removes(i group.Instance) bool {
	if c.Kind == Recycle && !c.Renews.IsZero() {
		return c.Renews.Replaces(i)
	}
	return i.Counts()
}

// ByRelease reports whether the change is to a release as such, and not to what image asks for or a launch template has.
func (c Change) ByRelease() bool { return c.Release != "" && c.Asked.IsZero() && !c.PlainRecycle() }

// Channel is the one that the change's release comes from.
func (c Change) Channel(nodegroup group.Nodegroup) release.Channel {
	return release.ChannelOf(nodegroup).On(cmp.Or(c.Kubernetes, nodegroup.Kubernetes))
}

// Build is what a block on the change would name: its release's build, or else its image, or else its types.
// For the restart of a pair it is what the standby has differently.
func (c Change) Build() string {
	if c.Leaves != "" && c.Release == "" {
		return strings.ReplaceAll(c.To, " ", "")
	}
	return cmp.Or(release.BuildOf(c.Release), c.Asked.Image, strings.Join(slices.Sorted(slices.Values(c.Asked.Types)), ","))
}

// Named is the change's build as a setting or a command takes it.
func (c Change) Named() string {
	if release.ImageOf(c.Release) != "" {
		return release.Typed(c.Build())
	}
	return c.Build()
}

// Fields is the change as notices carry it.
func (c Change) Fields() notice.NodeChange {
	to := c.To
	if c.ByRelease() {
		to = release.Label(c.Release)
	}
	return notice.NodeChange{
		Kind: string(c.Kind), From: c.From, To: to,
		FromKubernetes: c.FromKubernetes, Kubernetes: c.Kubernetes, Cause: c.cause(),
	}
}

// cause works out those that the change itself shows.
func (c Change) cause() notice.Cause {
	switch {
	case c.Cause != "":
		return c.Cause
	case c.Backward:
		return notice.ByRollback
	case c.Kubernetes != "":
		return notice.ByKubernetes
	case c.ByRelease():
		return notice.ByRelease
	case c.Asked.Image != "":
		return notice.ByImage
	case len(c.Asked.Types) > 0:
		return notice.ByInstanceType
	}
	return notice.ByRecycle
}

// Describe completes "updating ...".
func (c Change) Describe() string {
	how := map[Kind]string{
		Replace: ", by replacing it with a new node group", Switch: ", by switching to its standby", Recycle: ", a batch of nodes at a time",
	}
	if c.Kind == Recycle && len(c.Renews.Nodes) == 1 {
		delete(how, Recycle)
	}
	return fmt.Sprintf("from %s to %s%s", c.From, c.To, how[c.Kind])
}

// Outdated tells the members that an ASG would not launch today. template is its own, with $Latest or $Default resolved.
func Outdated(asg group.ASG, template group.Template) func(group.Instance) bool {
	return func(i group.Instance) bool {
		otherType := len(asg.Types) > 0 && !slices.Contains(asg.Types, i.Type)
		return i.Counts() && (i.Template != template || otherType)
	}
}
