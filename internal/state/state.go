// Package state is all that is stored about one group, and how it maps to the table's items.
package state

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	v1 "github.com/nodetend/nodetend/internal/state/v1"
)

// State has a field for each item in the table. One that is empty has no item.
type State struct {
	Baseline Baseline
	Updates  SeenUpdates
	Notified notice.Outbox
	Subject  Subject

	Ledger Ledger
	// Operation is the one that is running. Parked is one that waits for a gate or for another try at its undo.
	Operation, Parked *Operation
	Removal           Removal
	Call              *PendingCall
	Writes            RecentWrites
	History           History
	Check             ClusterCheck
	Leftover          Leftover
	Standby           Standby

	// upgraded is set if the state was read from items of format 1, which the next write replaces.
	upgraded bool
}

// items names the fields. The names are part of the stored format.
func (s *State) items() map[string]any {
	return map[string]any{
		"baseline": &s.Baseline, "updates": &s.Updates, "notified": &s.Notified, "subject": &s.Subject,
		"edits": &s.Ledger, "operation": &s.Operation, "parked": &s.Parked, "removal": &s.Removal, "call": &s.Call,
		"writes": &s.Writes, "changes": &s.History, "check": &s.Check, "leftover": &s.Leftover, "standby": &s.Standby,
	}
}

// Format is the version in which an item is written. An earlier release refuses an item whose format it does not know.
func Format(name string) int {
	if slices.Contains([]string{"baseline", "updates", "notified", "subject"}, name) {
		return 1
	} else if name == "edits" {
		return 3
	}
	return 2
}

// Item is one stored part of a state.
type Item struct {
	Format int
	Body   json.RawMessage
}

// Open reads a group's items, of any format up to this release's. It passes over items that it has no name for.
// With an error, the state has what could be read, so that a notice can still be added to it.
func Open(ref group.Ref, items map[string]Item) (State, error) {
	var s State
	var old v1.State
	var failure error
	fields, oldFields, upgraded := s.items(), old.Items(), false
	for _, name := range slices.Sorted(maps.Keys(items)) {
		item, into := items[name], fields[name]
		if oldField, was := oldFields[name]; was && item.Format == 1 {
			into, upgraded = oldField, true
		} else if name == "edits" && item.Format == 2 {
			into = &ledgerOfFormat2{&s.Ledger}
		}
		if item.Format > Format(name) {
			failure = fmt.Errorf("the item %v/%s has format %d, and this release of nodetend reads up to %d", ref, name, item.Format, Format(name))
		} else if into == nil {
			continue
		} else if err := json.Unmarshal(item.Body, into); err != nil {
			failure = fmt.Errorf("reading the item %v/%s: %w", ref, name, err)
		}
	}
	s.upgraded = upgraded && failure == nil
	if s.upgraded {
		s.upgrade(ref, old)
	}
	if failure != nil {
		return s, failure
	}
	return s, s.validate(ref)
}

// Subject is the node group that running work is about. The work is seen to its end
// there, even if the name has meanwhile come to mean another group, or two.
type Subject struct {
	Name string `json:"name,omitempty"`
	ARN  string `json:"arn,omitempty"`
	// ASG is set for a self-managed group.
	ASG string `json:"asg,omitempty"`
	// DrainVia outlives its setting, so that cordons can still be lifted.
	DrainVia string `json:"drainVia,omitempty"`
}

// SubjectOf identifies a node group.
func SubjectOf(nodegroup group.Nodegroup) Subject {
	if nodegroup.SelfManaged {
		return Subject{ARN: nodegroup.ARN, ASG: nodegroup.ASG}
	}
	return Subject{Name: nodegroup.Name, ARN: nodegroup.ARN}
}

// Working reports whether something has been started and not finished.
func (s *State) Working() bool {
	return s.Ledger.Sending != nil || s.Operation != nil || s.Parked != nil || s.Removal.Unfinished() || s.Leftover.Unavailable != nil
}

// EndsAnEntry reports whether an entry is in force, or anything of one has yet to be undone.
func (s *State) EndsAnEntry() bool {
	maxIsRaised := s.Leftover.Max != nil && s.Leftover.Max.Follows
	return s.Ledger.Scheduled() || maxIsRaised
}

// Update is the change of nodes that is under way, parked or not, or nil.
func (s *State) Update() *Operation {
	if s.Operation.ReplacesNodes() {
		return s.Operation
	}
	return s.Parked
}

// Replacement names the node group that an operation moves the pods to, or is empty.
func (s *State) Replacement() string {
	for _, op := range []*Operation{s.Operation, s.Parked} {
		if op != nil && op.Replacement != "" {
			return op.Replacement
		}
	}
	return ""
}

// ReplacementIn finds the replacement group. An ASG that the setting asg no longer names has no name either, and is not one.
func (s *State) ReplacementIn(groups []group.Live) (group.Live, bool) {
	name := s.Replacement()
	i := slices.IndexFunc(groups, func(l group.Live) bool { return l.Nodegroup.Name == name })
	if name == "" || i < 0 {
		return group.Live{}, false
	}
	return groups[i], true
}

// Differs reports whether the state says anything else than an earlier one.
func (s *State) Differs(earlier State) bool {
	earlier.upgraded = false
	return len(s.Changes(earlier)) > 0
}

// Changes returns the items to write in place of an earlier state's. A nil item is deleted.
func (s *State) Changes(earlier State) map[string]json.RawMessage {
	changes, before := map[string]json.RawMessage{}, earlier.items()
	if earlier.upgraded {
		for name := range new(v1.State).Items() {
			changes[name] = nil
		}
	}
	for name, field := range s.items() {
		item := encode(field)
		neverStored := earlier.upgraded && Format(name) > 1 && item != nil
		if neverStored || !bytes.Equal(item, encode(before[name])) {
			changes[name] = item
		}
	}
	return changes
}

// Clone copies the state through its stored form, so that a rule can rely on nothing that the table would lose.
func (s *State) Clone() (clone State) {
	fields := clone.items()
	for name, field := range s.items() {
		if item := encode(field); item != nil {
			must(json.Unmarshal(item, fields[name]))
		}
	}
	return clone
}

func encode(field any) json.RawMessage {
	item, err := json.Marshal(field)
	must(err)
	if string(item) == "{}" || string(item) == "null" {
		return nil
	}
	return item
}

func must(err error) {
	if err != nil {
		panic(fmt.Sprintf("state: the state does not survive its own encoding: %v", err))
	}
}
