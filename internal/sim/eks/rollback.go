package eks

import (
	"strconv"
	"strings"
	"time"
)

// This file takes a control plane back one version. The rules are AWS's, and the words of the refusals are ours.
// https://docs.aws.amazon.com/eks/latest/userguide/rollback-cluster.html

const (
	rollbackWithin = 7 * 24 * time.Hour
	// rollbackTakes stands for the guide's "several minutes".
	rollbackTakes = 10 * time.Minute
)

var errClusterBusy = invalidRequest("Cluster has an update in progress")

func (c *Cluster) status() Status {
	if c.rollingBack {
		return Updating
	}
	return Active
}

// rollbackVersion is the version that the control plane may go back to, or "".
func (c *Cluster) rollbackVersion() string {
	if c.upgradedAt.IsZero() || c.engine.Now().Sub(c.upgradedAt) > rollbackWithin {
		return ""
	}
	major, minor, _ := strings.Cut(c.Kubernetes, ".")
	n, _ := strconv.Atoi(minor) // Every version has one.
	return major + "." + strconv.Itoa(n-1)
}

// RollBack is UpdateClusterVersion with the previous version, and without force. The node groups must have gone back first.
func (c *Cluster) RollBack() error {
	to := c.rollbackVersion()
	switch {
	case c.rollingBack:
		return errClusterBusy
	case to == "":
		return invalidParameter("A cluster can be rolled back only within 7 days of an upgrade")
	}
	for _, g := range c.Nodegroups() {
		if Newer(g.Kubernetes, to) {
			return invalidRequest("Rollback readiness: nodegroup %s runs Kubernetes %s", g.Name, g.Kubernetes)
		}
	}
	c.rollingBack = true
	c.engine.After(rollbackTakes, func() { c.Kubernetes, c.upgradedAt, c.rollingBack = to, time.Time{}, false })
	return nil
}
