package eks

import (
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// UpdateType tells the two update calls apart.
type UpdateType string

// The types of update.
const (
	VersionUpdate UpdateType = "VersionUpdate"
	ConfigUpdate  UpdateType = "ConfigUpdate"
)

// UpdateStatus is an update's status.
type UpdateStatus string

// The statuses of an update.
const (
	InProgress UpdateStatus = "InProgress"
	Successful UpdateStatus = "Successful"
	Failed     UpdateStatus = "Failed"
)

// Phase is how far a version update has come. The API does not show it.
type Phase string

// The phases, in order. A MINIMAL update has no scale-up or scale-down, and an
// empty group goes from setup to the end.
const (
	Setup     Phase = "setup"
	ScaleUp   Phase = "scale-up"
	Upgrade   Phase = "upgrade"
	ScaleDown Phase = "scale-down"
	End       Phase = "end"
)

// Failure is the code with which a version update fails.
type Failure string

// The two documented failures.
const (
	NodeCreationFailure Failure = "NodeCreationFailure"
	PodEvictionFailure  Failure = "PodEvictionFailure"
)

// Param is one thing that an update was asked to change.
type Param struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Update is the record of one update, with much that the API does not show.
// A time is zero until it has come.
type Update struct {
	ID                 string
	Nodegroup          *Nodegroup
	Type               UpdateType
	By                 wire.Caller
	Status             UpdateStatus
	Params             []Param
	Errors             []Issue
	StartedAt, EndedAt time.Time
	Before             autoscaling.Sizes // the Auto Scaling group's, at the call or, once there, at scale-up

	// The rest is for version updates.
	Software       // what the update moves to
	Phase          Phase
	Surge          int // how far EKS has raised max
	OldNodesGoneAt time.Time
	// SurplusGoneAt is when, after the last old node, the Auto Scaling group
	// came to list no more instances than it ends the update with. It is
	// known once the update has ended, and may be later than that.
	SurplusGoneAt time.Time

	added int // how much of desired is EKS's own doing
	from  autoscaling.Template
	to    autoscaling.Template // zero until setup is done
}

// Old reports whether the update means to replace an instance. Before setup
// is done, that is every one.
func (u *Update) Old(i *autoscaling.Instance) bool { return i.Template != u.to }

// Surplus is the most nodes that the update has to remove once the old ones are gone.
func (u *Update) Surplus() int {
	if u.Nodegroup.service.options.OldNodes == ReplacedIfNeeded {
		return u.added
	}
	return u.Surge
}

const (
	shortestToken = 33
	longestToken  = 126
	tokenLifetime = 24 * time.Hour
)

func checkToken(token string) error {
	if token != "" && (len(token) < shortestToken || len(token) > longestToken) {
		return invalidParameter("The client request token parameter must be between %d and %d characters.", shortestToken, longestToken)
	}
	return nil
}

// admit decides whether an update may begin. A token seen before gives the
// update that it began, whatever became of it and whatever is asked now.
func (g *Nodegroup) admit(kind UpdateType, token string) (earlier *Update, err error) {
	if err := checkToken(token); err != nil {
		return nil, err
	}
	if g.status == Deleted {
		return nil, noNodegroup(g.Name)
	}
	if u := g.byToken[string(kind)+token]; u != nil && g.service.engine.Now().Sub(u.StartedAt) < tokenLifetime {
		return u, nil
	}
	if g.status != Active {
		return nil, inUse("Nodegroup cannot be updated as it is currently not in Active State")
	}
	return nil, nil
}

func (g *Nodegroup) record(kind UpdateType, by wire.Caller, token string, params []Param) *Update {
	u := &Update{
		ID: g.service.engine.UUIDOf("update"), Nodegroup: g, Type: kind, By: by, Status: InProgress,
		Params: params, StartedAt: g.service.engine.Now(), Before: g.ASG.Sizes(),
	}
	g.updates = append(g.updates, u)
	g.byID[u.ID] = u
	if token != "" {
		g.byToken[string(kind)+token] = u
	}
	return u
}

func (u *Update) running() bool { return u.Status == InProgress }

func (u *Update) actor() autoscaling.Actor {
	return autoscaling.Actor{Party: autoscaling.EKS, Caller: u.By}
}

// after runs next in a while, unless the update has ended by then.
func (u *Update) after(d time.Duration, next func()) {
	u.Nodegroup.service.engine.After(max(d, 0), func() {
		if u.running() {
			next()
		}
	})
}

// enter tells the observers, and reports whether the update survived what they did.
func (u *Update) enter(phase Phase) bool {
	u.Phase = phase
	for _, observe := range u.Nodegroup.service.phaseObservers {
		observe(u, phase)
	}
	return u.running()
}

func (u *Update) end(status UpdateStatus, errors ...Issue) {
	if !u.running() {
		return
	}
	g := u.Nodegroup
	u.Status, u.Errors, u.EndedAt = status, errors, g.service.engine.Now()
	if u.Type == VersionUpdate {
		g.rollout.ended()
	}
	if g.status == Updating {
		g.setStatus(Active)
	}
	if u.Type == VersionUpdate {
		u.enter(End)
	}
}
