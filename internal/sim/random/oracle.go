package random

import (
	"fmt"
	"time"
)

const (
	// orderLife is how old the facts behind one of nodetend's calls may be.
	orderLife = time.Minute
	// atOnce is how soon a raise must take effect, whatever is running.
	atOnce = 2 * time.Minute
	// sweepAndLease is how long work may lie after a fault: until the lease has passed on, and two sweeps have come.
	sweepAndLease = 12 * time.Minute
	// patience is how long an idle group may wait for nodetend in a storm, where one sweep after another may fail.
	patience = 45 * time.Minute
)

// An oracle judges one outcome for a group. Only what the simulator did or saw may excuse nodetend, and never a notice.
type oracle struct {
	name  string
	judge func(*witness, *group, *verdict)
}

// oracles go beyond the checks of every run, which are in package invariant.
var oracles = []oracle{
	{"a pause holds changes of nodes", pauseHoldsChanges},
	{"a pause holds the next batch", pauseHoldsBatches},
	{"a pause holds sizes", pauseHoldsSizes},
	{"a denied build is not taken", denyHolds},

	{"the release is reached", releaseReached},
	{"the shape is reached", shapeReached},
	{"a bad build is left", badBuildLeft},
	{"a listed build is left", listedBuildLeft},
	{"a source is followed", sourceFollowed},
	{"no twin is left", noTwinLeft},
	{"the update settings come back", updateSettingsComeBack},

	{"the standby ends empty", standbyEndsEmpty},
	{"the standby ends hidden", standbyEndsHidden},
	{"min comes down after a switch", minComesDown},

	{"a restart is done", restartIsDone},
	{"no node is replaced twice", nothingReplacedTwice},
	{"nodes that are not named stay", othersStay},
	{"no node outlives max-age", noNodeOutlivesMaxAge},

	{"no edit is lost", noEditLost},
	{"raises come at once", raisesComeAtOnce},
	{"entries are kept", entriesAreKept},
	{"no size is sent unasked", noSizeUnasked},
	{"bounds end as last set", boundsEndAsSet},

	{"capacity is kept", capacityKept},
	{"nodes are accounted for", nodesAccountedFor},
	{"an update leaves its size", updateLeavesItsSize},
	{"nodes that stay are protected", keepersProtected},

	{"pods stay up", podsStayUp},
	{"marked pods stay", markedPodsStay},
	{"success waits for pods", successWaitsForPods},
}

// A verdict is what one oracle made of one group.
type verdict struct {
	checks   int
	findings []string
}

// require is one check. An oracle calls it once it is past its excuses, and has something to judge.
func (v *verdict) require(holds bool, format string, args ...any) {
	v.checks++
	if !holds {
		v.findings = append(v.findings, fmt.Sprintf(format, args...))
	}
}

// A tally counts each oracle's checks, by its name.
type tally map[string]int

// judge asks every oracle about every group.
func (c company) judge() (findings []string, checks tally) {
	checks = tally{}
	for _, w := range c {
		for _, g := range w.groups {
			for _, o := range oracles {
				var v verdict
				o.judge(w, g, &v)
				checks[o.name] += v.checks
				for _, finding := range v.findings {
					findings = append(findings, fmt.Sprintf("%s: %s: %s", w.label(g), o.name, finding))
				}
			}
		}
	}
	return findings, checks
}
