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
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// Topic prefixes the lasting conditions that stand in the way of a change.
const Topic = "rollout/"

// Kind is a way of changing a group's nodes.
type Kind string

// The kinds. EKS does the work of the first, and nodetend that of the others.
const (
	InPlace Kind = "in-place"
	Replace Kind = "replace"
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
	// Backward marks a return to what the group ran before. Its first try is an Emergency, which most gates let through.
	Backward  bool `json:"backward,omitempty"`
	Emergency bool `json:"emergency,omitempty"`

	Cause notice.Cause `json:"cause,omitempty"`

	Release string `json:"release,omitempty"`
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

	// Published is when Release came out.
	Published time.Time `json:"published,omitzero"`
}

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
	return len(s.Types) > 0 && group.SameTypes(s.Types, other.Types) || s.Image != "" && s.Image == other.Image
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

// Channel is the one that the change's release comes from.
func (c Change) Channel(nodegroup group.Nodegroup) release.Channel {
	return release.Channel{AMIType: nodegroup.AMIType, Kubernetes: cmp.Or(c.Kubernetes, nodegroup.Kubernetes)}
}

// Build is what a block on the change would name: its release's build, or else its image, or else its types.
func (c Change) Build() string {
	return cmp.Or(release.BuildOf(c.Release), c.Asked.Image, strings.Join(slices.Sorted(slices.Values(c.Asked.Types)), ","))
}

// Fields is the change as notices carry it.
func (c Change) Fields() notice.Change {
	return notice.Change{
		Kind: string(c.Kind), From: c.From, To: cmp.Or(c.Release, c.To), FromKubernetes: c.FromKubernetes, Kubernetes: c.Kubernetes,
		Cause: c.cause(),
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
	case c.Release != "":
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
	how := map[Kind]string{Replace: ", by replacing it with a new node group", Recycle: ", a batch of nodes at a time"}
	return fmt.Sprintf("from %s to %s%s", c.From, c.To, how[c.Kind])
}

// Pending is what a group would be updated to, and what stands in the way.
type Pending struct {
	Next  string        `json:"next,omitempty"`
	Hold  string        `json:"hold,omitempty"`
	Code  decision.Code `json:"code,omitempty"`
	Until time.Time     `json:"until,omitzero"` // when the hold ends, if time alone ends it

	Change Change `json:"-"`
}

// Due is a change that nothing holds yet.
func Due(c Change) Pending { return Pending{Next: c.To, Change: c} }

// Held returns the change with a reason to hold it, unless it has one already or why is nil.
func (p Pending) Held(why *decision.Reason) Pending {
	if why != nil && p.Hold == "" {
		p.Hold, p.Code, p.Until = why.Message, why.Code, why.Until
	}
	return p
}

// Ready reports whether there is a change and nothing holds it.
func (p Pending) Ready() bool { return p.Next != "" && p.Hold == "" }

func (p Pending) String() string {
	switch {
	case p.Next == "" && p.Hold == "":
		return ""
	case p.Next == "":
		return "No update: " + p.Hold + "."
	case p.Hold == "":
		return p.Next + " is next."
	case p.Until.IsZero():
		return fmt.Sprintf("%s waits: %s.", p.Next, p.Hold)
	}
	return fmt.Sprintf("%s waits until %s: %s.", p.Next, phrase.Clock(p.Until), p.Hold)
}
