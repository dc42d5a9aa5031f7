package decision

import (
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/state"
)

// JoinFailures are the releases whose last try failed because new nodes did not join.
func JoinFailures(h *state.History, ref group.Ref) []JoinFailure {
	var failures []JoinFailure
	for _, tries := range h.Tries {
		if tries.Code == state.NodeCreationFailure && tries.Build != "" {
			failures = append(failures, JoinFailure{Group: ref, Build: tries.Build, At: tries.Last})
		}
	}
	return failures
}

// Launches reads what a launch template version starts. A launch configuration, or one that may not be read, has only its name.
func (in Input) Launches(h *state.History, template group.Template) group.Launch {
	// With none of the rights the functions can't read a template, and have no use for it.
	if template.ID == "" || in.Rights == (group.Rights{}) {
		return group.Launch{Template: template}
	}
	if h.Launch.Template != template {
		h.Launch = in.Facts.Launch(template)
	}
	return h.Launch
}
