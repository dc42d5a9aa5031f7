package state

// ClusterCheck asks the cluster whether a group's nodes can be drained at all. It takes a step of its own, so it is no Gate.
// It is stored only while its answer is no.
type ClusterCheck struct {
	Goal string  `json:"goal,omitempty"`
	Held *Reason `json:"held,omitempty"`
}
