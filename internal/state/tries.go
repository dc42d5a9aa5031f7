package state

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// MostTries is how often a change is tried, and RetryAfter the least time between two tries.
const (
	MostTries  = 3
	RetryAfter = time.Hour
)

// EKS's codes for a failed update. nodetend's own ways use them too.
const (
	NodeCreationFailure Code = "NodeCreationFailure" // New nodes did not come, or did not join.
	PodEvictionFailure  Code = "PodEvictionFailure"  // Pods did not leave in time.
	NotOffered          Code = "not-offered"         // EKS does not have the release, which costs no try.
)

// FailedUpdate is an update that failed, and that nodetend does not try again.
type FailedUpdate struct {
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
	// Code is why the last try failed, and Build is that of its release, unless EC2 refused to launch its nodes.
	Code  Code   `json:"code,omitempty"`
	Build string `json:"build,omitempty"`
	// FailedBatch is the number of nodes in the last batch that failed with one of EKS's two codes.
	FailedBatch int `json:"failedBatch,omitempty"`
	// CostNodes is set if the last try left fewer nodes than it found. There is then no other.
	CostNodes bool `json:"costNodes,omitempty"`
	// Why is the message of the last failure.
	Why string `json:"why,omitempty"`
	// BeforeRetry are those of Failed that came before a retry. They stay in Failed, so that no retry makes an emergency of a rollback.
	BeforeRetry int `json:"forgiven,omitempty"`
	// RetryNow is set from a retry until the next try, which need not wait its hour.
	RetryNow bool `json:"hurried,omitempty"`
}

// Counted is the number of failures since the last retry.
func (t Tries) Counted() int { return t.Failed - t.BeforeRetry }

// Spent reports whether no further try comes by itself.
func (t Tries) Spent() bool { return t.CostNodes || t.Counted() >= MostTries }

// TriesAt returns the failures to reach a goal.
func (h *Attempts) TriesAt(goal string) Tries {
	if i := slices.IndexFunc(h.Tries, func(t Tries) bool { return t.Goal == goal }); i >= 0 {
		return h.Tries[i]
	}
	return Tries{Goal: goal}
}

// Urgent reports whether the next try at a backward pin is an emergency.
func (h *Attempts) Urgent(goal string) bool { return h.TriesAt(goal).Failed == 0 }

// Record stores a goal's tries as the latest.
func (h *Attempts) Record(tries Tries) {
	const goalsKept = 8
	h.Forget(tries.Goal)
	h.Tries = append(h.Tries[max(0, len(h.Tries)+1-goalsKept):], tries)
}

// Forget drops a goal's tries.
func (h *Attempts) Forget(goal string) {
	h.Tries = slices.DeleteFunc(h.Tries, func(t Tries) bool { return t.Goal == goal })
}

// Succeeded notes that a change has reached its goal, which also shows that new nodes can join.
func (h *Attempts) Succeeded(goal string) {
	h.Forget(goal)
	for i := range h.Tries {
		h.Tries[i].Build = ""
	}
}

// Took reports whether a write of the parameter retry has been taken.
func (h *Attempts) Took(retry settings.Parameter) bool {
	return retry.Edit() == h.Retried || retry.Precedes(h.Retried)
}

// Retry takes a write of the parameter retry. It gives fresh tries to the goals that had failed by then.
func (h *Attempts) Retry(retry settings.Parameter) {
	h.Retried = retry.Edit()
	if f := h.TheirFailure; f != nil && !f.At.After(retry.Modified) {
		h.TheirFailure = nil
	}
	for i := range h.Tries {
		if t := &h.Tries[i]; !t.Last.After(retry.Modified) {
			t.BeforeRetry, t.CostNodes, t.RetryNow = t.Failed, false, true
		}
	}
}

// Partial is an update that failed after EKS had begun to launch its nodes. EKS still labels the group with what it ran before.
type Partial struct {
	Change change.Change `json:"change"`
	Began  time.Time     `json:"began"`
	ASG    string        `json:"asg"`
	// Templates are the launch template versions of those nodes.
	Templates []group.Template `json:"templates"`
	// Survived is the goal of a rollback that EKS finished without replacing them.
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
	if p == nil || p.ASG != asg.Name {
		return false
	}
	return len(p.Nodes(asg)) > 0 || slices.Contains(p.Templates, asg.Template)
}
