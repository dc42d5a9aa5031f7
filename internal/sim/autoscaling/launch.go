package autoscaling

import (
	"strings"
	"time"
)

// Reasons for FailLaunches.
const (
	// QuotaExceeded says that the account has no vCPUs left.
	QuotaExceeded = "You have requested more vCPU capacity than your current vCPU limit of 32 allows " +
		"for the instance bucket that the specified instance type belongs to. Launching EC2 instance failed."
	// KeyUnusable says that the volume's KMS key is disabled, or closed to Auto Scaling. EC2 finds that out only after it has
	// made the instance: https://docs.aws.amazon.com/autoscaling/ec2/userguide/ts-as-instancelaunchfailure.html
	KeyUnusable = diedStarting + " Termination Reason: Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state"

	diedStarting = "Instance became unhealthy while waiting for instance to be in InService state."
)

// FailLaunches makes every launch fail with reason, as an EC2 quota does. The
// group keeps trying, ever less often. An empty reason ends the failures.
func (g *Group) FailLaunches(reason string) { g.launchFailure = reason }

// Failing returns why the group cannot launch the instances that it lacks, and since when. The reason is empty if all is well.
func (g *Group) Failing() (reason string, since time.Time) { return g.failing, g.failingSince }

// launch starts an instance, and returns nil if EC2 refuses.
func (g *Group) launch(cause string) *Instance {
	why := g.whyNoLaunch()
	if why != "" && !strings.HasPrefix(why, diedStarting) {
		a := g.begin("Launching a new EC2 instance", cause, g.thinnestZone())
		g.failLaunch(a, "", "Failed", why)
		return nil
	}
	i := g.newInstance()
	if why == "" {
		g.backoff, g.failing = 0, ""
	} else {
		g.service.engine.After(g.service.options.Launch/3, func() { i.die(why) })
	}
	return i
}

func (g *Group) whyNoLaunch() string {
	if refuse := g.service.RefuseLaunch; refuse != nil && g.launchFailure == "" {
		return refuse(g)
	}
	return g.launchFailure
}

// die ends an instance that is still starting. Its launch is then Cancelled, and not Failed.
func (i *Instance) die(why string) {
	if g := i.Group; i.Pending() {
		g.failLaunch(i.launch, i.ID, "Cancelled", why)
		i.terminate(Actor{Party: Itself}, g.stamp("an instance was taken out of service in response to an EC2 health check "+
			"indicating it has been terminated or stopped."))
	}
}

const (
	firstBackoff = time.Minute
	lastBackoff  = 8 * time.Minute
)

func (g *Group) failLaunch(a *activity, instance, status, why string) {
	e := g.service.engine
	a.description += ".  Status Reason: " + why
	g.finish(a, status, why)
	g.announce("EC2 Instance Launch Unsuccessful", a, instance, "EC2", "AutoScalingGroup")
	if g.failing == "" {
		g.failingSince = e.Now()
	}
	if g.InService() < g.sizes.Desired {
		g.failing = why
	}
	if g.backingOff {
		return
	}
	g.backingOff = true
	g.backoff = min(max(2*g.backoff, firstBackoff), lastBackoff)
	e.After(g.backoff, func() {
		g.backingOff = false
		g.reconcile()
	})
}

// Next is the zone and the instance type of the group's next launch.
func (g *Group) Next() (zone, instanceType string) {
	return g.Zones[g.thinnestZone()], g.Template().InstanceType
}
