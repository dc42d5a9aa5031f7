package status

import (
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/plan"
)

// Standby is the half of a pair that is not in use. In mid-switch it is the one that the pods move to.
type Standby struct {
	Nodegroup string       `json:"nodegroup"`
	Status    group.Status `json:"status"`
	Release   string       `json:"release,omitempty"`
	Nodes     int          `json:"nodes"`
	// TakingOver is set in mid-switch. Kept says what keeps the nodes that are to go.
	TakingOver bool   `json:"takingOver,omitempty"`
	Kept       string `json:"kept,omitempty"`
}

func standbyOf(s plan.Snapshot) *Standby {
	halves, _ := s.Halves()
	half := halves.Standby.Nodegroup
	if half.Name == "" {
		return nil
	}
	standby := &Standby{
		Nodegroup: half.Name, Status: half.Status, Release: release.Label(half.Release), Nodes: len(halves.Standby.ASG.Members()),
		TakingOver: s.State.Replacement() == half.Name,
	}
	if staying := s.State.Standby.Staying; staying != nil && standby.Nodes > 0 {
		standby.Kept = staying.Message
	}
	return standby
}
