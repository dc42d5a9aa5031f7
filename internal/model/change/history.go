package change

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
)

// MostTries is how often a change is tried, and RetryAfter the least time between two tries.
const (
	MostTries  = 3
	RetryAfter = time.Hour
)

// EKS's codes for a failed update. nodetend's own ways use them too.
const (
	NodeCreationFailure decision.Code = "NodeCreationFailure" // New nodes did not come, or did not join.
	PodEvictionFailure  decision.Code = "PodEvictionFailure"  // Pods did not leave in time.
)

// History is what a group's earlier changes mean for its next.
type History struct {
	Tries []Tries `json:"tries,omitempty"`
	// Partial is set while nodes of a failed update by EKS may be left.
	Partial *Partial `json:"partial,omitempty"`
	// TheirFailure is someone else's update that failed, until another begins or a retry dismisses it.
	TheirFailure *Failure `json:"theirFailure,omitempty"`
	// RecycleIncomplete is set while a self-managed group may have nodes that a change of ours has outdated.
	RecycleIncomplete bool `json:"recycleIncomplete,omitempty"`
	// Previous has the type and the image that the last change of each replaced. PreviousUntil is when the later one began.
	Previous      Shape     `json:"previous,omitzero"`
	PreviousUntil time.Time `json:"previousUntil,omitzero"`

	// Watch is the last change that went forward, and WayBack is set while on-alarm is taking the group back from one.
	Watch   *Watch   `json:"watch,omitempty"`
	WayBack *WayBack `json:"wayBack,omitempty"`
	// Suspect is what the group's own alarm or pods hold against what it runs. It need not be a stored block.
	Suspect *release.Block `json:"suspect,omitempty"`
	// Retried is the last edit of the parameter retry that has been taken.
	Retried string `json:"retried,omitempty"`
	// Unheard is since when a leader at another site has had no report that can be used.
	Unheard time.Time `json:"unheard,omitzero"`

	// Met has, for instance-type and image, the edit that the group has been seen to fulfil.
	Met map[settings.Name]string `json:"met,omitempty"`
	// Launch spares each sweep a read of the launch template. A numbered version never changes.
	Launch group.Launch `json:"launch,omitzero"`
}

// Failure is an update that failed, and that nodetend does not try again.
type Failure struct {
	Release string    `json:"release,omitempty"`
	Why     string    `json:"why"`
	At      time.Time `json:"at"`
}

// Tries counts the failures to reach one goal: a change, under one edit of its setting.
type Tries struct {
	Goal   string    `json:"goal"`
	Failed int       `json:"failed"`
	First  time.Time `json:"first,omitzero"` // when the first try began
	Last   time.Time `json:"last"`
	// Code is why the last try failed, and Build is that of its release.
	Code  decision.Code `json:"code,omitempty"`
	Build string        `json:"build,omitempty"`
	// FailedBatch is the number of nodes in the last batch that failed with one of EKS's two codes.
	FailedBatch int `json:"failedBatch,omitempty"`
	// CostNodes is set if the last try left fewer nodes than it found. There is then no other.
	CostNodes bool `json:"costNodes,omitempty"`
	// Why is the message of the last failure.
	Why string `json:"why,omitempty"`
	// Forgiven are those of Failed that came before a retry. They stay in Failed, so that no retry makes an emergency of a way back.
	Forgiven int `json:"forgiven,omitempty"`
	// Hurried is set from a retry until the next try, which need not wait its hour.
	Hurried bool `json:"hurried,omitempty"`
}

// Counted is the number of failures since the last retry.
func (t Tries) Counted() int { return t.Failed - t.Forgiven }

// Spent reports whether no further try comes by itself.
func (t Tries) Spent() bool { return t.CostNodes || t.Counted() >= MostTries }

// Took reports whether a write of the parameter retry has been taken.
func (h *History) Took(retry settings.Parameter) bool {
	return retry.Edit() == h.Retried || retry.Precedes(h.Retried)
}

// Retry takes a write of the parameter retry. It gives fresh tries to the goals that had failed by then.
func (h *History) Retry(retry settings.Parameter) {
	h.Retried = retry.Edit()
	if f := h.TheirFailure; f != nil && !f.At.After(retry.Modified) {
		h.TheirFailure = nil
	}
	for i := range h.Tries {
		if t := &h.Tries[i]; !t.Last.After(retry.Modified) {
			t.Forgiven, t.CostNodes, t.Hurried = t.Failed, false, true
		}
	}
}

// Partial is an update that failed after EKS had begun to launch its nodes. EKS still labels the group with what it ran before.
type Partial struct {
	Change Change    `json:"change"`
	Began  time.Time `json:"began"`
	ASG    string    `json:"asg"`
	// Templates are the launch template versions of those nodes.
	Templates []group.Template `json:"templates"`
	// Survived is the goal of a way back that EKS finished without replacing them.
	Survived string `json:"survived,omitempty"`
	// Theirs is set if someone else started the update.
	Theirs bool `json:"theirs,omitempty"`
	// Unjoined is set if it failed because its nodes did not join the cluster.
	Unjoined bool `json:"unjoined,omitempty"`
}

// Nodes lists the failed update's nodes that an ASG still has.
func (p *Partial) Nodes(asg group.ASG) []string {
	if p == nil || p.ASG != asg.Name {
		return nil
	}
	return group.IDs(asg.Where(func(i group.Instance) bool { return i.Counts() && slices.Contains(p.Templates, i.Template) }))
}

// In reports whether an ASG has any of the failed update's nodes, or would launch more.
func (p *Partial) In(asg group.ASG) bool {
	return len(p.Nodes(asg)) > 0 || p != nil && p.ASG == asg.Name && slices.Contains(p.Templates, asg.Template)
}

// TriesAt returns the failures to reach a goal.
func (h *History) TriesAt(goal string) Tries {
	if i := slices.IndexFunc(h.Tries, func(t Tries) bool { return t.Goal == goal }); i >= 0 {
		return h.Tries[i]
	}
	return Tries{Goal: goal}
}

// Urgent reports whether the next try at a way back is an emergency. Each of on-alarm's is, since nobody may be there
// to open a gate, and the alarm that a later try would wait for is the very reason to go back.
func (h *History) Urgent(goal string) bool { return h.WayBack != nil || h.TriesAt(goal).Failed == 0 }

// Record stores a goal's tries as the latest.
func (h *History) Record(tries Tries) {
	const goalsKept = 8
	h.Forget(tries.Goal)
	h.Tries = append(h.Tries[max(0, len(h.Tries)+1-goalsKept):], tries)
}

// Forget drops a goal's tries.
func (h *History) Forget(goal string) {
	h.Tries = slices.DeleteFunc(h.Tries, func(t Tries) bool { return t.Goal == goal })
}

// Succeeded notes that a change has reached its goal, which also shows that new nodes can join.
func (h *History) Succeeded(goal string) {
	h.Forget(goal)
	for i := range h.Tries {
		h.Tries[i].Build = ""
	}
}

// WentBack forgets the part of Previous that the group has again. With an empty shape, that is all of it.
func (h *History) WentBack(to Shape) {
	if to.IsZero() || len(to.Types) > 0 {
		h.Previous.Types = nil
	}
	if to.IsZero() || to.Image != "" {
		h.Previous.Image = ""
	}
}

// JoinFailures are the releases whose last try failed because new nodes did not join.
func (h *History) JoinFailures(ref group.Ref) []decision.JoinFailure {
	var failures []decision.JoinFailure
	for _, tries := range h.Tries {
		if tries.Code == NodeCreationFailure && tries.Build != "" {
			failures = append(failures, decision.JoinFailure{Group: ref, Build: tries.Build, At: tries.Last})
		}
	}
	return failures
}

// Fulfilled notes that the group has what a setting now asks for, so that a later difference is known to be someone's doing.
func (h *History) Fulfilled(s settings.Settings, name settings.Name) {
	if h.Met == nil {
		h.Met = map[settings.Name]string{}
	}
	h.Met[name] = s.Source(name).Edit()
}

// Launches reads what a launch template version starts. A launch configuration, or one that may not be read, has only its name.
func (h *History) Launches(in decision.Input, template group.Template) group.Launch {
	// With none of the rights the functions can't read a template, and have no use for it.
	if template.ID == "" || in.Rights == (group.Rights{}) {
		return group.Launch{Template: template}
	}
	if h.Launch.Template != template {
		h.Launch = in.Facts.Launch(template)
	}
	return h.Launch
}

// Outdated tells the members that an ASG would not launch today. template is its own, with $Latest or $Default resolved.
func Outdated(asg group.ASG, template group.Template) func(group.Instance) bool {
	return func(i group.Instance) bool {
		return i.Counts() && (i.Template != template || len(asg.Types) > 0 && !slices.Contains(asg.Types, i.Type))
	}
}
