package rollout

import (
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// topic prefixes the lasting conditions that this package tells of.
const topic = "rollout/"

// Start decides whether an idle group is updated now.
func (s *State) Start(t *turn.Turn, record *baseline.Record) (turn.Move, Outlook) {
	defer t.ForgetOthers(topic)
	checkAlarms(t)
	outlook := s.due(t, record, false)
	// The poll may be a quarter of an hour old, and AWS may since have withdrawn the release.
	if outlook.ready() {
		outlook = s.due(t, record, true)
	}
	if !outlook.ready() {
		return turn.Rest("%v", outlook), outlook
	}
	if wait := t.AwaitQuiet(); wait.Chosen() {
		return wait, outlook
	}
	if t.Settings.DryRun {
		t.TellOnce(topic+"dry-run", outlook.Next, t.Notice(group.DryRun, "The group would be updated from %s to %s.", t.Group.Release, outlook.Next))
		outlook.Hold = "this is a dry run"
	} else {
		outlook = claimSlot(t, outlook)
	}
	if !outlook.ready() {
		return turn.Rest("%v", outlook), outlook
	}
	return s.begin(t, outlook), outlook
}

func (s *State) due(t *turn.Turn, record *baseline.Record, recheck bool) Outlook {
	outlook := s.choose(t, record, recheck)
	if !outlook.ready() {
		return outlook
	}
	return moment(t, outlook, s.Tries.at(goal(t, outlook.Next)))
}

func (s *State) begin(t *turn.Turn, outlook Outlook) turn.Move {
	run := &Run{Ours: true, From: t.Group.Release, To: outlook.Next, Goal: goal(t, outlook.Next)}
	live := t.ASG.Sizes
	// With no release EKS would take the newest, and with no version perhaps the cluster's.
	move := t.Act(group.Upgrade, group.Order{Sizes: &live, Release: run.To, Kubernetes: t.Group.Kubernetes},
		"release is %s, and the group runs %s: updating to %s", t.Settings.Release, run.From, run.To)
	if pace := Pace(t.Settings, t.Group.Pace); pace != t.Group.Pace {
		run.Pacing = true
		move = t.Act(group.Configure, group.Order{Pace: pace}, "the update to %s is to replace %v at a time", run.To, pace.Unavailable)
	}
	if !outlook.rollback {
		move.Order.Expires = beforeClosing(t, move.Order.Expires)
	}
	run.Call = turn.Call{Token: move.Order.Token, At: t.Now}
	s.Run = run
	return move
}

// Pace is the update configuration that the settings ask for, given the group's own.
func Pace(s settings.Settings, pace group.Pace) group.Pace {
	if s.MaxUnavailable != nil {
		pace.Unavailable = *s.MaxUnavailable
	}
	if s.Strategy == settings.StrategyDefault || s.Strategy == settings.StrategyMinimal {
		pace.Minimal = s.Strategy == settings.StrategyMinimal
	}
	return pace
}
