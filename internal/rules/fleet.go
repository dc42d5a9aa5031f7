package rules

import (
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/rules/decision"
)

// This file tells of what a sweep has found about the stack as a whole.

// LargestFleet is the most groups that one stack is sure to sweep every five minutes.
const LargestFleet = 1000

func checkFleetSize(in decision.Input, size int) {
	const topic = "fleet-size"
	switch {
	case size > LargestFleet:
		in.NotifyOnce(topic, "", in.Notice(notice.StepFailed,
			"This stack looks after %d groups, and a sweep is sure to reach only %d. Each sweep starts at another group, so none is dropped, "+
				"but lost events are made up for later. Move some clusters to a second stack with its own root.", size, LargestFleet))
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
