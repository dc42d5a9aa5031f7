package gate

import (
	"fmt"

	"github.com/nodetend/nodetend/internal/model/change"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/state"
)

const approvalTopics = decision.Topic + "approval/"

func approved(r Request) *state.Reason {
	if r.Change.Release == "" || r.Change.Backward {
		return nil
	}
	needed := []settings.Name{settings.Approval}
	if _, required := r.Settings.Approver(); required {
		needed = append(needed, settings.Approved)
	}
	if why := readable(needed...)(r); why != nil {
		why.Code = Unreadable
		return why
	}
	if r.Settings.Approves(r.Change.Release) {
		return nil
	}
	return because("it needs approval; run `%s`", ApproveCommand(r.Settings, r.Change))
}

// ApproveCommand is the command that approves a change at the level that asks for it.
func ApproveCommand(s settings.Settings, c change.Change) string {
	level, _ := s.Approver()
	target := level.String()
	if level != group.Fleet && level.IsScope() {
		target = level.Cluster
	}
	return fmt.Sprintf("nodetend approve %s %s", c.Build(), target)
}

// AskApproval tells of a change that was not chosen for want of approval, once nothing else would hold it.
func AskApproval(r Request) {
	topic := approvalTopics + r.Change.Build()
	if r.Outbox.Knows(topic, "") || Check(r, Starting) != nil {
		return
	}
	r.NotifyOnce(topic, "", r.Notice(notice.ApprovalNeeded,
		"Only approval holds the update %s. To give it, run `%s`.", r.Change.Describe(), ApproveCommand(r.Settings, r.Change)).
		About(r.Change.Fields()))
}
