package rules

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/baseline"
	"github.com/nodetend/nodetend/internal/rules/removal"
	"github.com/nodetend/nodetend/internal/rules/reshape"
	"github.com/nodetend/nodetend/internal/rules/rollout"
	"github.com/nodetend/nodetend/internal/rules/sizing"
	"github.com/nodetend/nodetend/internal/rules/surplus"
	"github.com/nodetend/nodetend/internal/rules/turn"
)

// State is all that is stored about one group. Each field is one item in the table,
// and one that is empty has no item.
type State struct {
	Baseline baseline.Record
	Edits    sizing.State
	Rollout  rollout.State
	Surplus  surplus.State
	Removal  removal.State
	Reshape  reshape.State
	Updates  turn.Ledger
	Notified notice.Outbox
	Subject  Subject
	Written  Written
}

// parts names the items. The names are part of the stored format.
func (s *State) parts() map[string]any {
	return map[string]any{
		"baseline": &s.Baseline, "edits": &s.Edits, "rollout": &s.Rollout, "surplus": &s.Surplus,
		"removal": &s.Removal, "reshape": &s.Reshape,
		"updates": &s.Updates, "notified": &s.Notified, "subject": &s.Subject, "written": &s.Written,
	}
}

// Subject is the node group that running work is about. The work is seen to its end
// there, even if the name has meanwhile come to mean another group, or two.
type Subject struct {
	Name string `json:"name,omitempty"`
	ARN  string `json:"arn,omitempty"`
	// ASG is set for a self-managed group.
	ASG string `json:"asg,omitempty"`
}

func subjectOf(nodegroup group.Nodegroup) Subject {
	if nodegroup.SelfManaged {
		return Subject{ARN: nodegroup.ARN, ASG: nodegroup.ASG}
	}
	return Subject{Name: nodegroup.Name, ARN: nodegroup.ARN}
}

// Working reports whether something has been started and not finished.
func (s *State) Working() bool {
	return s.Edits.Sending != nil || s.Rollout.Run != nil || s.Removal.Active() || s.Reshape.Twin != nil
}

// Part is where to decode an item. One from a later release is decoded into nowhere.
func (s *State) Part(name string) any {
	if part, known := s.parts()[name]; known {
		return part
	}
	return new(any)
}

// Changes returns the items that differ from an earlier state. A nil item is deleted.
func (s *State) Changes(earlier State) map[string]json.RawMessage {
	changes, before := map[string]json.RawMessage{}, earlier.parts()
	for name, part := range s.parts() {
		if item := encode(part); !bytes.Equal(item, encode(before[name])) {
			changes[name] = item
		}
	}
	return changes
}

// Clone copies the state through its stored form, so that a rule can rely on
// nothing that the table would lose.
func (s *State) Clone() (clone State) {
	for name, item := range s.Changes(State{}) {
		must(json.Unmarshal(item, clone.Part(name)))
	}
	return clone
}

func encode(part any) json.RawMessage {
	item, err := json.Marshal(part)
	if must(err); string(item) == "{}" {
		return nil
	}
	return item
}

func must(err error) {
	if err != nil {
		panic(fmt.Sprintf("rules: the state does not survive its own encoding: %v", err))
	}
}
