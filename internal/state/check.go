package state

// ClusterCheck asks the cluster whether a group's nodes can be drained at all. It takes a step of its own, so it is no Gate.
// It is stored only until the change starts.
type ClusterCheck struct {
	Goal string  `json:"goal,omitempty"`
	Held *Reason `json:"held,omitempty"`
	// Due is how many nodes a held renewal was for. One more may be free to go.
	Due int `json:"due,omitempty"`
	// Slot is the one that the change asks for, if it may share. Crowd is how many others held one when the quotas had no room for it.
	Slot  *Slot `json:"slot,omitempty"`
	Crowd int   `json:"crowd,omitempty"`
	// Renewal is the check for a renewal that is due while this one's change is held.
	Renewal *ClusterCheck `json:"renewal,omitempty"`
}
