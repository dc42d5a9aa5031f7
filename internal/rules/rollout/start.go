package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/machine"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// Topic prefixes the lasting conditions that stand in the way of a change.
const Topic = "rollout/"

// Method is a way of replacing a group's nodes.
type Method string

// The methods. EKS does the work of the first, and nodetend that of the others.
const (
	InPlace Method = ""
	Replace Method = "replace"
	Recycle Method = "recycle"
)

// Change is what a group's nodes are to be replaced with, and how.
type Change struct {
	// From and To are for people: a release, instance types or an image.
	From   string `json:"from,omitempty"`
	To     string `json:"to,omitempty"`
	Goal   string `json:"goal,omitempty"` // which Tries it counts against
	Method Method `json:"method,omitempty"`
	// Rollback skips the gates that would delay going back to a pinned release.
	Rollback bool `json:"rollback,omitempty"`

	Release  string         `json:"release,omitempty"`
	Types    []string       `json:"types,omitempty"`
	Template group.Template `json:"template,omitzero"`
}

// Due works out the group's next release, and whether the moment has come for it.
func (s *State) Due(t *turn.Turn, record *baseline.Record) Outlook {
	CheckNames(t)
	outlook := s.Gate(t, s.choose(t, record, false))
	// The poll may be a quarter of an hour old, and AWS may since have withdrawn the release.
	if outlook.Ready() {
		outlook = s.Gate(t, s.choose(t, record, true))
	}
	return outlook
}

// Admit makes the last checks on a change that is due. They cost a look at the cluster.
func (s *State) Admit(t *turn.Turn, outlook Outlook) (turn.Move, Outlook) {
	if !outlook.Ready() {
		s.Check = Check{}
		return turn.Move{}, outlook
	}
	if wait := t.AwaitQuiet(); wait.Chosen() {
		return wait, outlook
	}
	if change := outlook.Change; t.Settings.DryRun {
		t.TellOnce(Topic+"dry-run", change.To, t.Notice(notice.DryRun, "The group would be updated from %s to %s%s.", change.From, change.To, change.Method.how()))
		return turn.Move{}, outlook.held(time.Time{}, "this is a dry run")
	}
	if why := obstacle(t, outlook.Change); why != "" {
		t.TellOnce(Topic+"obstacle", why, t.Notice(notice.UpdateBlocked, "The update to %s has not been started: %s.", outlook.Next, why))
		return turn.Move{}, outlook.held(time.Time{}, "%s", why)
	}
	if why := slotsTaken(t); why != "" {
		return turn.Move{}, outlook.held(time.Time{}, "%s", why)
	}
	if !t.Settings.Drain || len(t.ASG.Members()) == 0 {
		return turn.Move{}, outlook
	}
	move, trouble := s.Check.run(t, outlook.Change)
	if trouble != "" {
		t.TellOnce(Topic+"drain", outlook.Next+trouble, t.Notice(notice.DrainBlocked, "The update to %s has not been started: %s.", outlook.Next, trouble))
		outlook = outlook.held(time.Time{}, "%s", trouble)
	}
	return move, outlook
}

func (m Method) how() string {
	return map[Method]string{Replace: ", by replacing it with a twin", Recycle: ", a batch of nodes at a time"}[m]
}

// Check is the last look at whether the group's nodes can be drained at all.
type Check struct {
	Asked   removal.Asked `json:"asked,omitzero"`
	Goal    string        `json:"goal,omitempty"`
	Until   time.Time     `json:"until,omitzero"`
	Trouble string        `json:"trouble,omitempty"`
}

func (c *Check) run(t *turn.Turn, change Change) (turn.Move, string) {
	// A good answer need only last until the start. A bad one is asked again every third sweep.
	const goodFor, badFor = 2 * time.Minute, 14 * time.Minute
	if c.Goal == change.Goal && t.Now.Before(c.Until) {
		return turn.Move{}, c.Trouble
	}
	inspection, move, err := c.Asked.Inspect(t, machine.Order{Instances: group.IDs(t.ASG.Members()), NewLabels: change.newLabels(t)},
		"a budget that allows no eviction would fail the update to "+change.To)
	if move.Chosen() {
		return move, c.Trouble
	}
	obstacles := inspection.Obstacles
	for _, node := range inspection.Nodes {
		// EKS's own drain pays no heed to these, but ours does.
		if node.MustStay() != "" && change.Method != InPlace {
			obstacles = append(obstacles, fmt.Sprintf("%s must stay (%s)", node.Instance, node.MustStay()))
		}
	}
	if change.Method != InPlace && slices.ContainsFunc(inspection.Nodes, func(n group.NodeFacts) bool { return n.Held != "" }) {
		obstacles = append(obstacles, "the setting evict-anyway overrides a pod's safe-to-evict mark")
	}
	// EKS can drain for a rollback even if we can't reach the cluster.
	if err != nil && (!change.Rollback || change.Method != InPlace) {
		obstacles = []string{err.Error()}
	}
	*c = Check{Goal: change.Goal, Until: t.Now.Add(goodFor), Trouble: prose.Clauses(obstacles[:min(len(obstacles), 10)])}
	if c.Trouble != "" {
		c.Until = t.Now.Add(badFor)
	}
	return turn.Move{}, c.Trouble
}

// Begin claims a slot for an admitted change, and gives its first move a deadline.
func (s *State) Begin(t *turn.Turn, change Change, move turn.Move) turn.Move {
	if !change.Rollback {
		move.Order.Expires = beforeClosing(t, move.Order.Expires)
	}
	t.Shared.Slot = new(t.Slots().Claims)
	s.Run = &Run{Call: turn.Call{Token: move.Order.Token, At: t.Now}, Change: change, Ours: true, Pacing: move.Step == machine.Configure}
	return move
}

// UpdateInPlace is the move that hands a change to EKS, or the one that must come before it.
func UpdateInPlace(t *turn.Turn, change Change) turn.Move {
	pace, own := Pace(t.Settings, t.Group.UpdateConfig), t.Group.UpdateConfig
	// A count above max and max itself replace the same nodes, so the group's own is left as it is.
	maxSize := min(t.ASG.Sizes.Max, t.Group.LaggingMax)
	if pace.Unavailable, own.Unavailable = pace.Unavailable.Within(maxSize), own.Unavailable.Within(maxSize); pace != own {
		return t.Act(machine.Configure, machine.Order{UpdateConfig: pace}, "the update to %s is to replace %v at a time", change.To, pace.Unavailable)
	}
	order := machine.Order{Sizes: new(t.ASG.Sizes), Template: change.Template}
	// With no release EKS would take the newest, and with no version perhaps the cluster's.
	if t.Group.AMIType != release.Custom {
		order.Release, order.Kubernetes = cmp.Or(change.Release, t.Group.Release), t.Group.Kubernetes
	}
	return t.Act(machine.Upgrade, order, "the group runs %s, and nothing holds %s back", change.From, change.To)
}

// Pace is the update configuration that the settings ask for, given the group's own.
func Pace(s settings.Settings, pace group.UpdateConfig) group.UpdateConfig {
	if s.MaxUnavailable != nil {
		pace.Unavailable = *s.MaxUnavailable
	}
	if s.Strategy == settings.StrategyDefault || s.Strategy == settings.StrategyMinimal {
		pace.Minimal = s.Strategy == settings.StrategyMinimal
	}
	return pace
}
