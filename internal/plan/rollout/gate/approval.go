package gate

import (
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

func approved(r Request) *condition.Condition {
	if r.Change.Release == "" || r.Change.Backward {
		return nil
	}
	needed := []settings.Name{settings.Approval}
	if _, required := r.Settings.Approver(); required {
		needed = append(needed, settings.Approved)
	}
	if why := r.Unreadable(needed...); why != nil || r.Settings.Approves(r.Change.Release) {
		return why
	}
	return condition.Unapproved.With("level", approver(r.Settings))
}

// approver is the level that asks for approval, as the command names it.
func approver(s settings.Settings) string {
	level, _ := s.Approver()
	if level != group.Fleet && level.IsScope() {
		return level.Cluster
	}
	return level.String()
}

// ApprovalNeeded is for a change that was not chosen for want of approval. It is nil until nothing else would hold the change.
func ApprovalNeeded(r Request) *condition.Condition {
	needed := condition.ApprovalNeeded.With("change", r.Change.Describe(), "build", r.Change.Named(), "level", approver(r.Settings))
	if !r.Told.Knows(needed) && Check(r, Starting) != nil {
		return nil
	}
	return needed.About(r.Change.Fields())
}
