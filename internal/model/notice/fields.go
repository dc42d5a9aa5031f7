package notice

import (
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
)

// NodeChange is a change of a group's nodes, for programs and auditors.
type NodeChange struct {
	Kind string `json:"kind"`
	// From and To are releases, images or instance types.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// FromKubernetes and Kubernetes are set if the version changes too.
	FromKubernetes string `json:"fromKubernetes,omitempty"`
	Kubernetes     string `json:"kubernetes,omitempty"`
	// UpdateID is EKS's, if EKS did the work.
	UpdateID string    `json:"updateId,omitempty"`
	Cause    Cause     `json:"cause"`
	Began    time.Time `json:"began,omitzero"`
	// Ended and Outcome are only in the one notice that tells how the change came out.
	Ended   time.Time `json:"ended,omitzero"`
	Outcome Outcome   `json:"outcome,omitempty"`
	// SurplusNodeMinutes sums the nodes that the group had meanwhile beyond its own size.
	SurplusNodeMinutes int `json:"surplusNodeMinutes,omitempty"`
}

// Cause is why a change was made.
type Cause string

// The causes.
const (
	ByRelease      Cause = "release" // release=latest
	ByPin          Cause = "pin"
	ByExpedite     Cause = "expedite"
	ByRollback     Cause = "rollback"
	ByKubernetes   Cause = "kubernetes"
	ByImage        Cause = "image"
	ByInstanceType Cause = "instance-type"
	ByRecycle      Cause = "recycle"
	ByRestart      Cause = "restart"
	ByMaxAge       Cause = "max-age"
	ByOutsider     Cause = "outside"
)

// Outcome is how a change came out.
type Outcome string

// The outcomes.
const (
	Finished  Outcome = "finished"
	Failed    Outcome = "failed"
	Abandoned Outcome = "abandoned" // It was no longer wanted.
)

// Edit is one write or deletion of a parameter.
type Edit struct {
	Parameter string `json:"parameter"`
	Value     string `json:"value,omitempty"`
	Version   int64  `json:"version,omitempty"`
	Deleted   bool   `json:"deleted,omitempty"`
}

// Deleted is the history's entry for a parameter that was deleted.
func Deleted(owner group.Ref, parameter string, at time.Time) Notice {
	n := New(at, owner, SettingChanged, parameter+" was deleted.")
	n.Edit = &Edit{Parameter: parameter, Deleted: true}
	return n
}

// About returns the notice with a change's fields.
func (n Notice) About(c NodeChange) Notice {
	n.Change = &c
	return n
}

// EndsChange reports whether this is the notice that tells how a change came out.
func (n Notice) EndsChange() bool { return n.Change != nil && n.Change.Outcome != "" }
