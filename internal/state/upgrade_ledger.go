package state

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/nodetend/nodetend/internal/settings"
	v2 "github.com/nodetend/nodetend/internal/state/v2"
)

// ledgerOfFormat2 reads the item "edits" of format 2 into a Ledger.
type ledgerOfFormat2 struct{ ledger *Ledger }

func (into ledgerOfFormat2) UnmarshalJSON(item []byte) error {
	s, old := into.ledger, v2.Edits{}
	if err := errors.Join(json.Unmarshal(item, s), json.Unmarshal(item, &old)); err != nil {
		return err
	}
	schedule := old.Schedule
	s.Changed, s.Cause = schedule.Changed, schedule.Cause
	for _, p := range schedule.Periods {
		s.Entries = append(s.Entries, p.Period)
	}
	s.upgradeBound(settings.Min, schedule.Min, old.ByClock[settings.Min])
	s.upgradeBound(settings.Max, schedule.Max, old.ByClock[settings.Max])
	s.upgradeDesired(schedule)
	if surplus := old.Surplus; surplus != nil && surplus.Field.Settled != surplus.Value {
		s.GivenUp = &GivenUp{
			Cuts: map[settings.Name]SizeValue{settings.Desired: SizeValue(surplus.Value)}, From: surplus.Number, At: surplus.At, RetryAt: surplus.At,
		}
	}
	return nil
}

// unfinished stands in for a cause that format 2 did not keep.
const unfinished = "a start or an end of a schedule entry"

func (s *Ledger) upgradeBound(name settings.Name, intent *v2.Intent, last v2.Record) {
	if intent == nil {
		return
	}
	w := &s.Written
	if intent.Moved || last.InForce {
		*settings.SizeIn(&w.Wrote, name), *settings.SizeIn(&w.Own, name) = &last.Settled.Number, &intent.Before
	}
	if last.InForce && last.Settled.Number == intent.Number && intent.Period != "" {
		*settings.SizeIn(&w.Given, name) = &intent.Number
	} else {
		s.Cause = cmp.Or(s.Cause, unfinished)
	}
}

// upgradeDesired takes an entry to have written the least that it gives, since format 2 kept only what it had replaced.
func (s *Ledger) upgradeDesired(old v2.Schedule) {
	own, wrote, winner := old.RaiseTo, 0, ""
	for _, p := range old.Periods {
		own = max(own, p.LoweredFrom)
		if p.Sizes.Desired != nil {
			wrote, winner, s.Written.Given.Desired = *p.Sizes.Desired, p.ID(), p.Sizes.Desired
		}
	}
	if own > 0 {
		s.Written.Own.Desired, s.Written.Wrote.Desired = &own, new(min(wrote, own-1))
	}
	blocked := s.GivenUp != nil && s.GivenUp.Cuts[settings.Desired].Source() == ByEntry
	if old.Desired != nil || old.RaiseTo > 0 || blocked {
		s.Cause, s.Starting, s.Written.Given.Desired = cmp.Or(s.Cause, unfinished), winner, nil
	}
}
