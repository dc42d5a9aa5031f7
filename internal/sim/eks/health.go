package eks

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
)

// Issue is a fault in a node group's health, or the error of an update.
type Issue struct {
	Code      string   `json:"code"`
	Message   string   `json:"message"`
	Resources []string `json:"resourceIds,omitempty"`
}

// LaunchFailures is a common cause of DEGRADED, and one that still allows a version update.
var LaunchFailures = Issue{Code: "AsgInstanceLaunchFailures", Message: "Could not launch On-Demand Instances. " + autoscaling.QuotaExceeded}

// healthLag is how long EKS takes to notice trouble in an Auto Scaling group. AWS does not document it.
const healthLag = 2 * time.Minute

// Health returns the group's own Issues, and those that EKS has noticed in its Auto Scaling group.
// https://docs.aws.amazon.com/eks/latest/APIReference/API_Issue.html
func (g *Nodegroup) Health() []Issue {
	issues := append([]Issue{}, g.Issues...)
	if g.status != Active && g.status != Updating {
		return issues
	}
	notice := func(since time.Time, issue Issue) {
		known := slices.ContainsFunc(issues, func(i Issue) bool { return i.Code == issue.Code })
		if !known && !since.IsZero() && g.service.engine.Now().Sub(since) >= healthLag {
			issues = append(issues, issue)
		}
	}
	if reason, since := g.ASG.Failing(); reason != "" {
		notice(since, g.asgIssue(LaunchFailures.Code, reason))
	}
	refreshing := g.asgIssue("AutoScalingGroupInstanceRefreshActive", "An instance refresh is active on the Auto Scaling group")
	notice(g.ASG.RefreshingSince(), refreshing)
	notice(g.asgDeletedAt, g.asgNotFound())
	return issues
}

func (g *Nodegroup) asgIssue(code, message string) Issue {
	return Issue{Code: code, Message: message, Resources: []string{g.ASG.Name}}
}

func (g *Nodegroup) asgNotFound() Issue {
	return g.asgIssue("AutoScalingGroupNotFound", "The Amazon AutoScalingGroup "+g.ASG.Name+" was not found.")
}

func (g *Nodegroup) invalidASG(message string) Issue {
	return g.asgIssue("AutoScalingGroupInvalidConfiguration", message)
}

// loseASG follows the deletion of the Auto Scaling group. The node group stays, and an update in progress fails.
func (g *Nodegroup) loseASG() {
	g.asgDeletedAt = g.service.engine.Now()
	if n := len(g.updates); n > 0 {
		g.updates[n-1].end(Failed, g.asgNotFound())
	}
}
