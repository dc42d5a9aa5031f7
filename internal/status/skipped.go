package status

import (
	"slices"

	"github.com/nodetend/nodetend/internal/condition"
)

// Skipped is a default that can't apply to a group.
type Skipped struct {
	Setting   string `json:"setting"`
	Parameter string `json:"parameter"`
	Message   string `json:"message"`
}

// SkippedIn finds them among a decision's conditions.
func SkippedIn(conditions []*condition.Condition) (list []Skipped) {
	for _, c := range conditions {
		if !c.Is(condition.DefaultSkipped) {
			continue
		}
		skipped := Skipped{Setting: c.Args["setting"], Parameter: c.Args["parameter"], Message: c.String()}
		if !slices.Contains(list, skipped) {
			list = append(list, skipped)
		}
	}
	return list
}
