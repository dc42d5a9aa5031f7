package plan

import (
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/plan/decision"
)

// This file tells of what a sweep has found about the stack as a whole.

// LargestFleet is the most groups that one stack has been measured with. It is EKS's default quota for a Region.
const LargestFleet = 3000

func checkFleetSize(in decision.Input, size int) {
	const topic = "fleet-size"
	switch {
	case size > LargestFleet:
		in.NotifyOnce(topic, "", in.Notice(notice.StepFailed,
			"This stack looks after %d groups, and a sweep is sure to reach only %d. None is dropped, but lost events are made up for later. "+
				"Raise the stack's SweepCallsPerSecond, or move some clusters to a second stack with its own root.", size, LargestFleet))
	case size > 0:
		in.Outbox.Forget(topic)
	}
}

func checkHub(in decision.Input, s Snapshot) {
	const topic = "hub"
	switch {
	case s.HubTrouble != "":
		in.NotifyOnce(topic, "", in.Notice(notice.StepFailed,
			"This site can't report to the hub, so groups that follow it from other sites wait: %s. "+
				"Check that the hub's parameters Accounts and Sites list it.", s.HubTrouble))
	case s.FleetSize > 0:
		in.Outbox.Forget(topic)
	}
}
