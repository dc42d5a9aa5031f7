package settings

import (
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

const approvalRequired = "required"

// Approver is the widest level that requires approval. Only a list at that level or above can give it.
func (s Settings) Approver() (level group.Ref, required bool) {
	i := slices.IndexFunc(s.sources[Approval], func(p Parameter) bool { return strings.EqualFold(Clean(p.Value), approvalRequired) })
	if i < 0 {
		return group.Ref{}, false
	}
	return s.Level(s.sources[Approval][i]), true
}

// Approves reports whether a release needs no approval, or has it.
func (s Settings) Approves(name string) bool {
	approver, required := s.Approver()
	return !required || slices.ContainsFunc(s.sources[Approved], func(p Parameter) bool {
		names, _ := Builds(p.Value)
		return !p.Secure && s.Level(p).Covers(approver) && release.Lists(names, name)
	})
}
